#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "core/base/time.h"

namespace cutoffd {

// Simulated times are written in milliseconds.
[[nodiscard]] inline Duration WholeMilliseconds(double seconds) {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

// Seeded draws. A certain outcome uses up none, so a setting that is off changes no other record.
class RandomStream {
 public:
  // Only the low 32 bits of each seed count.
  explicit RandomStream(const std::vector<uint64_t>& seeds) : engine_(Seeded(seeds)) {}

  [[nodiscard]] std::array<uint64_t, 2> Id() { return {engine_(), engine_()}; }
  [[nodiscard]] uint64_t Below(uint64_t limit) { return engine_() % limit; }
  [[nodiscard]] double Uniform() { return std::uniform_real_distribution()(engine_); }
  [[nodiscard]] bool Chance(double share) { return share >= 1 || (share > 0 && Uniform() < share); }
  [[nodiscard]] double Normal() { return normal_(engine_); }
  [[nodiscard]] double Exponential() { return std::exponential_distribution()(engine_); }
  [[nodiscard]] Duration Wait(Duration mean) {
    return WholeMilliseconds(Exponential() * Seconds(mean));
  }
  [[nodiscard]] Duration Within(Duration limit) {
    return WholeMilliseconds(Uniform() * Seconds(limit));
  }

  // 1 plus a Poisson-lognormal count. At a mean of 10, one in a thousand is above 120.
  [[nodiscard]] int HeavyTailedCount(double mean) {
    if (mean <= 1) return 1;
    const double factor = std::exp(Normal() - 0.5);  // Its mean is 1.
    return 1 + std::poisson_distribution((mean - 1) * factor)(engine_);
  }

 private:
  [[nodiscard]] static std::mt19937_64 Seeded(const std::vector<uint64_t>& seeds) {
    std::seed_seq sequence(seeds.begin(), seeds.end());
    return std::mt19937_64(sequence);
  }

  std::mt19937_64 engine_;
  std::normal_distribution<> normal_;
};

}  // namespace cutoffd
