#pragma once

#include <type_traits>

namespace seidel::detail {

template <class Void, template <class...> class Expression, class... Types>
struct Detect : std::false_type {};
template <template <class...> class Expression, class... Types>
struct Detect<std::void_t<Expression<Types...>>, Expression, Types...> : std::true_type {};

/// Whether `Expression<Types...>` compiles.
template <template <class...> class Expression, class... Types>
inline constexpr bool is_valid = Detect<void, Expression, Types...>::value;

}  // namespace seidel::detail
