#pragma once

#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

/// Says on stderr, every two seconds, what the program is doing. Short runs print nothing.
class Progress {
 public:
  Progress() : printer_([this] { print_until_done(); }) {}

  ~Progress() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      done_ = true;
    }
    wake_.notify_one();
    printer_.join();
  }

  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void now(std::string activity) {
    const std::lock_guard<std::mutex> lock(mutex_);
    activity_ = std::move(activity);
  }

 private:
  void print_until_done() {
    constexpr std::chrono::seconds period(2);
    std::unique_lock<std::mutex> lock(mutex_);
    for (auto elapsed = period; !wake_.wait_for(lock, period, [this] { return done_; }); elapsed += period) {
      std::cerr << "[" << elapsed.count() << " s] " << activity_ << '\n';
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::string activity_ = "starting";
  bool done_ = false;
  std::thread printer_;  // last, so that it starts once the rest exists
};
