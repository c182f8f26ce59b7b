#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.h"

namespace cutoffd {

// 96 bits of a hash of an id. The id itself is never kept.
struct Key {
  std::array<uint32_t, 3> words{};

  [[nodiscard]] static Key Of(std::string_view id);
  [[nodiscard]] uint64_t High() const { return uint64_t{words[0]} << 32U | words[1]; }
  [[nodiscard]] uint64_t Low() const { return uint64_t{words[1]} << 32U | words[2]; }

  // Which of `shards` ledgers has this id. It goes by the bits that no Bloom filter is indexed by.
  [[nodiscard]] size_t Shard(size_t shards) const { return (words[1] >> 16U) % shards; }

  bool operator==(const Key& other) const {
    return High() == other.High() && words[2] == other.words[2];
  }
  bool operator<(const Key& other) const {
    return High() != other.High() ? High() < other.High() : words[2] < other.words[2];
  }
};

// Weights and amounts are fixed-point, so that taking an event out of a sum is exact.
inline constexpr int64_t kWeightUnit = 1'000'000'000;
inline constexpr int64_t kAmountUnit = 1'000'000;
inline constexpr double kMaxWeight = 1e9;
inline constexpr double kMaxAmount = 1e12;

inline constexpr std::string_view kAllSegmentName = "all";
inline constexpr std::string_view kMissingValue = "__missing__";
inline constexpr std::string_view kOtherValue = "__other__";

// A decoded score or label.
struct Event {
  enum class Kind : uint8_t { kScore, kPositive, kNegative };

  Key key;
  Kind kind = Kind::kScore;
  uint8_t source = 0;          // Labels: the source's place in the config.
  bool blockable : 1 = false;  // Scores: the `blocked` rule matches.
  bool has_amount : 1 = true;  // Scores: false if the amount field held nothing usable.
  Time time;
  double score = 0;
  int64_t weight = kWeightUnit;
  int64_t amount = 0;

  [[nodiscard]] bool IsScore() const { return kind == Kind::kScore; }
};

// Events of one monitor, each with its attributes (see attributes.h).
class EventBatch {
 public:
  void Add(const Event& event, std::string_view attributes) {
    events_.push_back(event);
    values_.append(attributes);
    value_ends_.push_back(values_.size());
  }
  void Clear() {
    events_.clear();
    values_.clear();
    value_ends_.resize(1);
  }

  [[nodiscard]] std::span<const Event> Events() const { return events_; }
  [[nodiscard]] std::string_view Attributes(size_t index) const {
    return {&values_[value_ends_[index]], value_ends_[index + 1] - value_ends_[index]};
  }

 private:
  std::vector<Event> events_;
  std::string values_;
  std::vector<size_t> value_ends_{0};
};

// Stored by number: add new reasons at the end.
enum class Rejection : uint8_t {
  kMalformed,
  kTooLarge,
  kMissingId,
  kBadScore,
  kBadLabel,
  kBadWeight,
  kBadTimestamp,
  kFuture,
  kExpired,
};

inline constexpr std::array<std::string_view, 9> kRejectionNames = {
    "malformed",  "too_large",     "missing_id", "bad_score", "bad_label",
    "bad_weight", "bad_timestamp", "future",     "expired"};

[[nodiscard]] constexpr std::string_view Name(Rejection reason) {
  return kRejectionNames.at(static_cast<size_t>(reason));
}

// Tells two score records of one id apart by their content. Stored, so it must never change.
[[nodiscard]] uint16_t Fingerprint(const Event& score, std::string_view segment_values);

}  // namespace cutoffd
