// One reduction in one call. Each function has two forms. One returns the result: a value for a
// vector, a std::vector for a multivector. The other takes a result View second, and does not wait if
// the device can write it. ops.hpp defines the results.
#pragma once

#include <cstdint>
#include <seidel/reduce/reduce.hpp>

namespace seidel {

template <class Space, class X>
auto sum(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::sum", op::sum(x)));
}

template <class Space, class Result, class X>
void sum(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::sum", op::sum(x).into(result));
}

template <class Space, class X, class Y>
auto dot(const Space& space, const X& x, const Y& y) {
  return std::get<0>(detail::reduce_as(space, "seidel::dot", op::dot(x, y)));
}

template <class Space, class Result, class X, class Y>
void dot(const Space& space, const Result& result, const X& x, const Y& y) {
  detail::reduce_as(space, "seidel::dot", op::dot(x, y).into(result));
}

template <class Space, class X>
auto norm1(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::norm1", op::norm1(x)));
}

template <class Space, class Result, class X>
void norm1(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::norm1", op::norm1(x).into(result));
}

template <class Space, class X>
auto norm2(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::norm2", op::norm2(x)));
}

template <class Space, class Result, class X>
void norm2(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::norm2", op::norm2(x).into(result));
}

template <class Space, class X>
auto norm_inf(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::norm_inf", op::norm_inf(x)));
}

template <class Space, class Result, class X>
void norm_inf(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::norm_inf", op::norm_inf(x).into(result));
}

template <class Space, class X>
auto min(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::min", op::min(x)));
}

template <class Space, class Result, class X>
void min(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::min", op::min(x).into(result));
}

template <class Space, class X>
auto max(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::max", op::max(x)));
}

template <class Space, class Result, class X>
void max(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::max", op::max(x).into(result));
}

template <class Space, class X>
auto located_min(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::located_min", op::located_min(x)));
}

template <class Space, class Result, class X>
void located_min(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::located_min", op::located_min(x).into(result));
}

template <class Space, class X>
auto located_max(const Space& space, const X& x) {
  return std::get<0>(detail::reduce_as(space, "seidel::located_max", op::located_max(x)));
}

template <class Space, class Result, class X>
void located_max(const Space& space, const Result& result, const X& x) {
  detail::reduce_as(space, "seidel::located_max", op::located_max(x).into(result));
}

/// For a multivector or a result View, pass op::transform_reduce to seidel::reduce.
template <class Space, class Value, class Join, class Transform>
Value transform_reduce(const Space& space, std::int64_t size, const Value& identity, const Join& join,
                       const Transform& transform) {
  return std::get<0>(detail::reduce_as(space, "seidel::transform_reduce",
                                       op::transform_reduce(size, identity, join, transform)));
}

}  // namespace seidel
