#include "core/join/entry_codec.h"

#include <algorithm>

#include "core/base/bytes.h"

namespace cutoffd {
namespace {

// The first byte of a packed entry. Its low two bits are the exposure and the next two the outcome.
constexpr unsigned kHasScore = 1U << 4U;
constexpr unsigned kHasWeight = 1U << 5U;
constexpr unsigned kHasAmount = 1U << 6U;
constexpr unsigned kHasLabels = 1U << 7U;
// No exposure has this number. As a first byte, it says that an extension comes before the rest.
constexpr unsigned kExtended = 3;

constexpr unsigned kTimeBytes = 7;
constexpr int64_t kCent = kAmountUnit / 100;

// Writing to a string would check and store its size with every byte.
struct Cursor {
  char* next;

  void push_back(char byte) { *next++ = byte; }  // NOLINT(readability-identifier-naming)
  void append(std::string_view bytes) {          // NOLINT(readability-identifier-naming)
    next = std::ranges::copy(bytes, next).out;
  }
};

constexpr size_t kMaxVarintBytes = 10;
constexpr size_t kOtherNumbers = 12;  // In an entry, beside its labels and segments.
static_assert(sizeof(EntryRoom) >= kMaxExtensionBytes +
                                       (kMaxVarintBytes + kTimeBytes) * kMaxLabelsPerId +
                                       kMaxVarintBytes * (kMaxSegmentFields + kOtherNumbers));

void PackScore(const Scored& score, BasicByteWriter<Cursor>& out) {
  out.Fixed(score.time.time_since_epoch().count(), kTimeBytes);
  out.Fixed(score.bin, 2);
  out.Fixed(score.fingerprint, 2);
  out.Unsigned(unsigned{score.verdict.lineup} << 8U | score.verdict.flagged);
  if (score.weight != kWeightUnit) out.Unsigned(score.weight);
  // Most amounts are whole cents, which take two bytes fewer.
  if (score.amount != 0) {
    out.Unsigned(score.amount % kCent == 0 ? score.amount / kCent * 2 : score.amount * 2 + 1);
  }
  for (const SegmentId segment : score.segments) out.Unsigned(segment);
}

Scored UnpackScore(unsigned flags, ByteReader& in) {
  Scored score;
  score.exposure = static_cast<Exposure>(flags & 3U);
  score.time = Time(Duration(in.Fixed<int64_t>(kTimeBytes)));
  score.bin = in.Fixed<Bin>(2);
  score.fingerprint = in.Fixed<uint16_t>(2);
  const auto verdict = in.Unsigned();
  score.verdict = {static_cast<uint16_t>(verdict >> 8U), static_cast<TierSet>(verdict)};
  if ((flags & kHasWeight) != 0) score.weight = in.Unsigned<int64_t>();
  if ((flags & kHasAmount) != 0) {
    const auto amount = in.Unsigned<int64_t>();
    score.amount = amount % 2 == 0 ? amount / 2 * kCent : amount / 2;
  }
  while (!in.Done()) score.segments.push_back(in.Unsigned<SegmentId>());
  return score;
}

}  // namespace

std::string_view Pack(const Entry& entry, EntryRoom& room) {
  unsigned flags = static_cast<unsigned>(entry.outcome) << 2U;
  if (!entry.labels.empty()) flags |= kHasLabels;
  if (entry.score) {
    flags |= kHasScore | static_cast<unsigned>(entry.score->exposure);
    if (entry.score->weight != kWeightUnit) flags |= kHasWeight;
    if (entry.score->amount != 0) flags |= kHasAmount;
  }
  Cursor cursor{room.data()};
  BasicByteWriter writer(cursor);
  if (!entry.extension.empty()) [[unlikely]] {
    Invariant(entry.extension.size() <= kMaxExtensionBytes, "an extension fits its room");
    writer.Fixed(kExtended, 1);
    writer.Text(entry.extension);
  }
  writer.Fixed(flags, 1);
  if (!entry.labels.empty()) {
    writer.Unsigned(entry.late_labels * kMaxLabelsPerId + entry.labels.size() - 1);
  }
  for (const Label& label : entry.labels) {
    writer.Unsigned(label.source * 2 + (label.positive ? 1 : 0));
    writer.Fixed(label.time.time_since_epoch().count(), kTimeBytes);
  }
  if (entry.score) PackScore(*entry.score, writer);
  return {room.data(), cursor.next};
}

Entry Unpack(std::string_view bytes) {
  Entry entry;
  ByteReader in(bytes);
  auto flags = in.Fixed<unsigned>(1);
  if (flags == kExtended) [[unlikely]] {
    entry.extension = in.Text();
    flags = in.Fixed<unsigned>(1);
  }
  entry.outcome = static_cast<Outcome>(flags >> 2U & 3U);
  if ((flags & kHasLabels) != 0) {
    const auto counts = in.Unsigned();
    entry.late_labels = static_cast<uint8_t>(counts / kMaxLabelsPerId);
    entry.labels.resize(counts % kMaxLabelsPerId + 1);
  }
  for (Label& label : entry.labels) {
    const auto source_and_class = in.Unsigned<SourceId>();
    label = {source_and_class / 2, Time(Duration(in.Fixed<int64_t>(kTimeBytes))),
             source_and_class % 2 == 1};
  }
  if ((flags & kHasScore) != 0) entry.score = UnpackScore(flags, in);
  return entry;
}

}  // namespace cutoffd
