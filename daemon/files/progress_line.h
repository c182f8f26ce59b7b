#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace cutoffd {

// One line on standard error that shows how far a long job is, if that is a terminal.
// It is also where the job stops, by throwing, once it is interrupted.
class ProgressLine {
 public:
  explicit ProgressLine(std::string job);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();  // Clears the line.

  // Counts one record. `share` is called now and then for the share done, if that is known.
  void Count(const auto& share) {
    if (++records_ % 32'768 == 0) Show(share());
  }

 private:
  void Show(std::optional<double> share);

  std::string job_;
  uint64_t records_ = 0;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace cutoffd
