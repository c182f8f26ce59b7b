#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "core/base/time.h"

namespace cutoffd::test {

// 2027-01-02T10:20:30Z.
inline constexpr Time kNow{std::chrono::seconds(1'798'885'230)};

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  // From 0 up to, but without, `limit`.
  int Below(int limit) { return std::uniform_int_distribution(0, limit - 1)(engine_); }
  double Uniform() { return std::uniform_real_distribution()(engine_); }
  bool Chance(double share) { return Uniform() < share; }
  Duration Within(Duration limit) {
    return Duration(std::uniform_int_distribution<int64_t>(0, limit.count())(engine_));
  }
  template <typename T>
  T Among(const std::vector<T>& items) {
    return items[Below(static_cast<int>(items.size()))];
  }
  void Shuffle(auto& items) { std::ranges::shuffle(items, engine_); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace cutoffd::test
