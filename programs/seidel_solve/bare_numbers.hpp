#pragma once

#include <string>

struct MarketText {
  std::string text;
  std::string heading;  // the last one that was left out, and where; empty for none
};

/// Matrix Market text as it is. A table of numbers, as NumPy or a spreadsheet saves it, becomes an array.
MarketText as_matrix_market(const std::string& name, std::string text);
