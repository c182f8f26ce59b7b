#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.h"

namespace cutoffd {

// A simulated card payment, or a label for one.
struct Payment {
  enum class Kind : uint8_t { kScore, kReview, kReport };
  enum class Origin : uint8_t { kPurchase, kPayDay, kBilling, kCardTesting };

  std::array<uint64_t, 2> id{};
  Time time;
  Kind kind = Kind::kScore;
  bool fraud = false;  // The truth of a score, and the claim of a label.
  double score = 0;
  double amount = 0;
  std::string_view country;
  std::string_view channel;
  std::string_view version;
  uint32_t merchant = 0;
  // Empty where nothing is ever blocked, but not null, which fmt would hand to memcpy.
  std::string_view decision = "";  // NOLINT(readability-redundant-string-init)
  double weight = 1;
  std::optional<Time> known_at;  // When its first true label comes or, if blocked, would have.
  Origin origin = Origin::kPurchase;
  uint64_t cluster = 0;  // Shared by the payments of one card, basket, billing run or burst.

  [[nodiscard]] bool IsLabel() const { return kind != Kind::kScore; }
};

// A UUID.
[[nodiscard]] std::string IdText(const Payment& payment);
// One object, without a line end.
[[nodiscard]] std::string PaymentJson(const Payment& payment);

// These end the line. Every row has every column, so that scores and labels can share a file.
inline constexpr std::string_view kPaymentCsvHeader =
    "id,timestamp,label,source,score,amount,currency,country,channel,merchant,model_version,"
    "decision,weight\n";
[[nodiscard]] std::string PaymentCsv(const Payment& payment);
// Traffic with habits has two more columns, for the origin and the cluster.
[[nodiscard]] std::string TruthCsvHeader(bool with_habits);
[[nodiscard]] std::string TruthCsv(const Payment& payment, bool with_habits);

}  // namespace cutoffd
