#include "core/model/event.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace cutoffd {

Key Key::Of(std::string_view id) {
  const XXH128_hash_t hash = XXH3_128bits(id.data(), id.size());
  return {{static_cast<uint32_t>(hash.high64 >> 32U), static_cast<uint32_t>(hash.high64),
           static_cast<uint32_t>(hash.low64)}};
}

uint16_t Fingerprint(const Event& score, std::string_view segment_values) {
  const auto bits = std::bit_cast<uint64_t>(score.score);
  const uint64_t seed = score.blockable ? ~bits : bits;
  return static_cast<uint16_t>(
      XXH3_64bits_withSeed(segment_values.data(), segment_values.size(), seed));
}

}  // namespace cutoffd
