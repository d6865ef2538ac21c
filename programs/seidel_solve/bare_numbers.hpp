#pragma once

#include <string>

/// Matrix Market text as it is. A table of numbers, as NumPy or a spreadsheet saves it, becomes an array.
std::string as_matrix_market(const std::string& name, std::string text);
