#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.h"

// Which labels a quality figure rests on; see docs/bases.md.
namespace cutoffd {

enum class Basis : uint8_t { kObserved, kMature, kEstimated };
inline constexpr std::array kBases = {Basis::kObserved, Basis::kMature, Basis::kEstimated};

[[nodiscard]] constexpr std::string_view Name(Basis basis) {
  constexpr std::array<std::string_view, kBases.size()> kNames = {"observed", "mature",
                                                                  "estimated"};
  return kNames.at(static_cast<size_t>(basis));
}

// Why a basis has no figures.
struct MissingBasis {
  Basis basis = Basis::kObserved;
  std::string reason;
  std::optional<Time> expected;
};

}  // namespace cutoffd
