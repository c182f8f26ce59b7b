#pragma once

#include <optional>
#include <span>
#include <vector>

namespace cutoffd {

// Sums over some events of one class.
struct Mass {
  double weight = 0;
  double amount = 0;  // Of weight times amount.

  Mass& operator+=(const Mass& other) {
    weight += other.weight;
    amount += other.amount;
    return *this;
  }
};

// The events that become flagged as the threshold falls to `threshold`.
struct Step {
  double threshold = 0;
  Mass positive;
  Mass negative;
};

// Steps by strictly descending threshold, none of them empty. Every curve figure comes from this,
// whether the steps are histogram bins or distinct scores.
class Sweep {
 public:
  // Thresholds must not rise. A repeated one joins the step before it.
  void Append(const Step& step);

  [[nodiscard]] std::span<const Step> Steps() const { return steps_; }
  [[nodiscard]] double Positives() const { return positives_; }
  [[nodiscard]] double Negatives() const { return negatives_; }

 private:
  std::vector<Step> steps_;
  double positives_ = 0;
  double negatives_ = 0;
};

// Undefined when `whole` is zero.
[[nodiscard]] inline std::optional<double> Ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

}  // namespace cutoffd
