// The multigrid cycles that the programs and tests share, as smoothers.hpp has the smoothers.
#pragma once

#include <seidel/multigrid/multigrid.hpp>
#include "smoothers.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_MULTIGRID(linkage, Stored)                                                                \
  linkage template std::unique_ptr<seidel::detail::CycleDriver<prebuilt::Stored>>                        \
  seidel::detail::make_cycle<prebuilt::Stored>(                                                          \
      const char*, const prebuilt::Space&, const seidel::detail::CycleDriver<prebuilt::Stored>::Levels&, \
      const seidel::detail::CycleDriver<prebuilt::Stored>::Options&)
// NOLINTEND(bugprone-macro-parentheses)

SEIDEL_MULTIGRID(extern, Real);
