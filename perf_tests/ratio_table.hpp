// Tables of contenders that take turns, in units of the first.
#pragma once

#include <cmath>
#include <iomanip>
#include <iostream>
#include <string>
#include "timing.hpp"

using Calls = std::vector<std::pair<std::string, std::function<void()>>>;

/// Microseconds under their headings.
using Times = std::vector<std::pair<std::string, double>>;

/// Batches of ten calls by default, as a cycle makes them.
inline Times time_calls(const Calls& calls, int batch = 10) {
  std::vector<std::function<void()>> runs;
  runs.reserve(calls.size());
  for (const auto& call : calls) {
    runs.emplace_back([&] {
      for (int k = 0; k < batch; ++k) call.second();
      Space().fence();
    });
  }
  Times times;
  for (const double time : median_milliseconds_in_turns(runs))
    times.emplace_back(calls[times.size()].first, 1e3 * time / batch);
  return times;
}

inline void print_headings(const std::vector<std::string>& first_cells, const Times& times) {
  std::cout << "\n|";
  for (const std::string& cell : first_cells) std::cout << ' ' << cell << " |";
  for (const auto& time : times) std::cout << ' ' << time.first << " |";
  std::cout << "\n|";
  for (std::size_t k = 0; k < times.size() + first_cells.size(); ++k) std::cout << "---|";
  std::cout << '\n';
}

inline void print_row(const std::string& first_cells, const Times& times) {
  std::cout << "| " << first_cells << " | " << std::fixed << std::setprecision(1) << times[0].second;
  for (std::size_t k = 1; k < times.size(); ++k) {
    const double ratio = times[k].second / times[0].second;
    std::cout << " | " << std::setprecision(ratio < 10 ? 2 : 0) << ratio;
  }
  std::cout << " |" << std::endl;
}

/// Prints each row as it comes. All rows have the same contenders.
class RatioTable {
 public:
  explicit RatioTable(std::vector<std::string> first_cells) : first_cells_(std::move(first_cells)) {}

  void add(const std::string& first_cells, const Times& times) {
    if (rows_.empty()) print_headings(first_cells_, times);
    print_row(first_cells, rows_.emplace_back(times));
  }

  void print_summary() const {
    if (rows_.empty()) return;
    Times mean(rows_[0].size(), {"", 1}), worst(rows_[0].size(), {"", 0});
    for (const Times& row : rows_) {
      for (std::size_t k = 0; k < row.size(); ++k) {
        const double ratio = row[k].second / row[0].second;
        mean[k].second *= std::pow(ratio, 1.0 / static_cast<double>(rows_.size()));
        worst[k].second = std::max(worst[k].second, ratio);
      }
    }
    std::string blanks;
    for (std::size_t k = 1; k < first_cells_.size(); ++k) blanks += " |";
    print_row("geometric mean" + blanks, mean);
    print_row("worst" + blanks, worst);
  }

 private:
  std::vector<std::string> first_cells_;
  std::vector<Times> rows_;
};
