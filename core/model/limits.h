#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

// What the business asks of a threshold.
namespace cutoffd {

enum class Limit : uint8_t { kMinRecall, kMinPrecision, kMaxFpr, kMaxFlaggedPerDay };

inline constexpr std::array kLimits = {Limit::kMinRecall, Limit::kMinPrecision, Limit::kMaxFpr,
                                       Limit::kMaxFlaggedPerDay};

[[nodiscard]] constexpr std::string_view Name(Limit limit) {
  constexpr std::array<std::string_view, kLimits.size()> kNames = {
      "min_recall", "min_precision", "max_fpr", "max_flagged_per_day"};
  return kNames.at(static_cast<size_t>(limit));
}

// A value for some of the limits.
class Limits {
 public:
  std::optional<double>& operator[](Limit limit) { return values_.at(static_cast<size_t>(limit)); }
  const std::optional<double>& operator[](Limit limit) const {
    return values_.at(static_cast<size_t>(limit));
  }
  [[nodiscard]] bool Empty() const { return *this == Limits(); }
  bool operator==(const Limits&) const = default;

 private:
  std::array<std::optional<double>, kLimits.size()> values_;
};

}  // namespace cutoffd
