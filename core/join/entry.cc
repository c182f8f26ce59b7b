#include "core/join/entry.h"

#include <algorithm>
#include <tuple>

namespace cutoffd {
namespace {

// The first byte of a packed entry. Its low two bits are the exposure and the next two the outcome.
constexpr unsigned kHasScore = 1U << 4U;
constexpr unsigned kHasWeight = 1U << 5U;
constexpr unsigned kHasAmount = 1U << 6U;
constexpr unsigned kHasLabels = 1U << 7U;

constexpr unsigned kTimeBytes = 7;
constexpr int64_t kCent = kAmountUnit / 100;

bool IsLate(const Entry& entry, const Label& label, const LabelRules& rules) {
  return entry.score && label.time > entry.score->time + rules.horizon;
}

auto Strength(const Entry& entry, const LabelRules& rules) {
  return [&](const Label& label) {
    return std::tuple(!IsLate(entry, label, rules), rules.sources->Rank(label.source), label.time,
                      label.positive);
  };
}

// Writing to a string would check and store its size with every byte.
struct Cursor {
  char* next;

  void push_back(char byte) { *next++ = byte; }  // NOLINT(readability-identifier-naming)
};

constexpr size_t kMaxVarintBytes = 10;
static_assert(sizeof(EntryRoom) >= (kMaxVarintBytes + kTimeBytes) * kMaxLabelsPerId +
                                       kMaxVarintBytes * (kMaxSegmentFields + 9));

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

bool Precedes(const Scored& a, const Scored& b) {
  // The verdict and the segment numbers depend on when a score arrived, so they cannot decide.
  return std::tie(a.time, a.bin, a.weight, a.amount, a.fingerprint) <
         std::tie(b.time, b.bin, b.weight, b.amount, b.fingerprint);
}

bool AddLabel(Entry& entry, const Label& label, const LabelRules& rules) {
  if (std::ranges::find(entry.labels, label) != entry.labels.end()) return false;
  entry.labels.push_back(label);
  if (entry.labels.size() > kMaxLabelsPerId) {
    entry.labels.erase(std::ranges::min_element(entry.labels, {}, Strength(entry, rules)));
  }
  return true;
}

void Settle(Entry& entry, const LabelRules& rules) {
  entry.outcome = Outcome::kUnlabeled;
  entry.late_labels = static_cast<uint8_t>(std::ranges::count_if(
      entry.labels, [&](const Label& label) { return IsLate(entry, label, rules); }));
  if (entry.late_labels == entry.labels.size()) return;
  const Label& winner = *std::ranges::max_element(entry.labels, {}, Strength(entry, rules));
  entry.outcome = winner.positive ? Outcome::kPositive : Outcome::kNegative;
}

OutcomeChanges OutcomeChangesOf(const Entry& entry, const Sources& sources) {
  OutcomeChanges turns;
  if (!entry.score || entry.labels.empty()) return turns;
  auto labels = entry.labels;
  std::ranges::sort(labels, {}, [&](const Label& label) {
    return std::tuple(label.time, sources.Rank(label.source), label.positive);
  });
  uint32_t rank = 0;
  Outcome outcome = Outcome::kUnlabeled;
  for (const Label& label : labels) {
    if (sources.Rank(label.source) < rank) continue;
    rank = sources.Rank(label.source);
    const Outcome next = label.positive ? Outcome::kPositive : Outcome::kNegative;
    if (next != outcome)
      turns.push_back({label.source, label.time - entry.score->time, outcome, next});
    outcome = next;
  }
  return turns;
}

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
  if (bytes.empty()) return entry;
  ByteReader in(bytes);
  const auto flags = in.Fixed<unsigned>(1);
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
