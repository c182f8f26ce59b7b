#include "daemon/store/bloom.h"

#include <bit>
#include <cstring>

#include "core/base/invariant.h"

namespace cutoffd {
namespace {

constexpr uint64_t kBitsPerKey = 12;

static_assert(std::endian::native == std::endian::little,
              "filters are stored as they are in memory");

}  // namespace

Bloom::Bloom(uint64_t capacity) : lines_(capacity * kBitsPerKey / (8 * sizeof(Line)) + 1) {}

Bloom::Bloom(std::string_view stored) : lines_(stored.size() / sizeof(Line)) {
  Invariant(!stored.empty() && stored.size() % sizeof(Line) == 0, "a stored filter is whole");
  std::memcpy(static_cast<void*>(lines_.data()), stored.data(), stored.size());
}

void Bloom::Add(const Key& key) {
  Line& line = lines_[LineOf(key)];
  const Line bits = BitsOf(key);
  for (size_t i = 0; i < bits.words.size(); ++i) line.words[i] |= bits.words[i];
}

std::string_view Bloom::Bytes() const {
  return {reinterpret_cast<const char*>(lines_.data()), lines_.size() * sizeof(Line)};
}

}  // namespace cutoffd
