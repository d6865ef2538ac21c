// All of Seidel but interop/. Each of these headers may also be included alone.
#pragma once

#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/matrix_market_writer.hpp>
#include <seidel/io/model_problems.hpp>
#include <seidel/launch/launch.hpp>
#include <seidel/program/program.hpp>
#include <seidel/reduce/exact.hpp>
#include <seidel/reduce/inner_products.hpp>
#include <seidel/reduce/reduce.hpp>
#include <seidel/reduce/segments.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/smoother/block_gauss_seidel.hpp>
#include <seidel/smoother/chebyshev.hpp>
#include <seidel/smoother/gauss_seidel.hpp>
#include <seidel/smoother/jacobi.hpp>
#include <seidel/smoother/smoother_base.hpp>
#include <seidel/smoother/two_stage.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include <seidel/sparse/bsr.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include <seidel/sparse/spmv.hpp>
#include <seidel/support/error.hpp>
