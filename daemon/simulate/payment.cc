#include "daemon/simulate/payment.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace cutoffd {
namespace {

int64_t Milliseconds(Time time) { return time.time_since_epoch() / std::chrono::milliseconds(1); }

std::string_view SourceOf(const Payment& label) {
  return label.kind == Payment::Kind::kReview ? "review" : "report";
}

std::string_view OriginOf(const Payment& payment) {
  constexpr std::array<std::string_view, 4> kNames = {"purchase", "pay_day", "billing",
                                                      "card_testing"};
  return kNames.at(static_cast<size_t>(payment.origin));
}

}  // namespace

std::string IdText(const Payment& payment) {
  const auto [high, low] = payment.id;
  return fmt::format(FMT_COMPILE("{:08x}-{:04x}-4{:03x}-a{:03x}-{:012x}"), high >> 32U,
                     high >> 16U & 0xFFFFU, high & 0xFFFU, low >> 52U, low & 0xFFFF'FFFF'FFFFU);
}

std::string PaymentJson(const Payment& p) {
  if (p.IsLabel()) {
    return fmt::format(FMT_COMPILE(R"({{"id":"{}","timestamp":{},"label":{:d},"source":"{}"}})"),
                       IdText(p), Milliseconds(p.time), p.fraud, SourceOf(p));
  }
  return fmt::format(
      FMT_COMPILE(R"({{"id":"{}","timestamp":{},"score":{:.6g},"amount":{:.2f},"currency":"USD",)"
                  R"("country":"{}","channel":"{}","merchant":"m-{:05}","model_version":"{}"{}}})"),
      IdText(p), Milliseconds(p.time), p.score, p.amount, p.country, p.channel, p.merchant,
      p.version,
      p.decision.empty() ? ""
                         : fmt::format(R"(,"decision":"{}","weight":{})", p.decision, p.weight));
}

std::string PaymentCsv(const Payment& p) {
  if (p.IsLabel()) {
    return fmt::format(FMT_COMPILE("{},{},{:d},{},,,,,,,,,\n"), IdText(p), Milliseconds(p.time),
                       p.fraud, SourceOf(p));
  }
  return fmt::format(FMT_COMPILE("{},{},,,{:.6g},{:.2f},USD,{},{},m-{:05},{},{},{}\n"), IdText(p),
                     Milliseconds(p.time), p.score, p.amount, p.country, p.channel, p.merchant,
                     p.version, p.decision, p.weight);
}

std::string TruthCsvHeader(bool with_habits) {
  return fmt::format("id,timestamp,score,amount,label,decision,known_at{}\n",
                     with_habits ? ",origin,cluster" : "");
}

std::string TruthCsv(const Payment& p, bool with_habits) {
  return fmt::format(FMT_COMPILE("{},{},{:.6g},{:.2f},{:d},{},{}{}\n"), IdText(p),
                     Milliseconds(p.time), p.score, p.amount, p.fraud, p.decision,
                     p.known_at ? std::to_string(Milliseconds(*p.known_at)) : "",
                     with_habits ? fmt::format(",{},{:016x}", OriginOf(p), p.cluster) : "");
}

}  // namespace cutoffd
