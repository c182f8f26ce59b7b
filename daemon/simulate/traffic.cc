#include "daemon/simulate/traffic.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace cutoffd {
namespace {

// How far apart, in standard deviations, the model sees fraud and legitimate payments: AUC 0.948.
constexpr double kSeparation = 2.3;
// Traffic peaks at 15:00 UTC, this share above its mean.
constexpr double kDailySwing = 0.5;
constexpr double kPeakOfDay = 15.0 / 24;
constexpr std::string_view kVersion = "2027-01-a";

constexpr std::array<std::string_view, 10> kCountries = {"US", "US", "US", "US", "GB",
                                                         "GB", "DE", "FR", "BR", "JP"};
constexpr std::array<std::string_view, 4> kChannels = {"web", "web", "app", "store"};

Duration WholeMilliseconds(double seconds) {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

int64_t Milliseconds(Time time) { return time.time_since_epoch() / std::chrono::milliseconds(1); }

}  // namespace

Traffic::Traffic(const TrafficModel& model) : model_(model), random_(model.seed) {
  // Runs with one seed but other starts must not share ids, which would make them duplicates.
  std::seed_seq seeds{model.seed, model.seed >> 32U,
                      static_cast<uint64_t>(UnixSeconds(model.start))};
  random_.seed(seeds);
  ScheduleScore();
}

void Traffic::ScheduleScore() {
  // Arrivals at the peak rate, thinned to the hour's.
  for (bool kept = false; !kept;) {
    next_score_seconds_ += Exponential() / (model_.events_per_second * (1 + kDailySwing));
    const double days = (UnixSeconds(model_.start) + next_score_seconds_) / Seconds(kDay);
    const double level = 1 + kDailySwing * std::cos(2 * std::numbers::pi * (days - kPeakOfDay));
    kept = Uniform() * (1 + kDailySwing) < level;
  }
}

Payment Traffic::Score() {
  Payment payment{.id = {random_(), random_()},
                  .time = model_.start + WholeMilliseconds(next_score_seconds_),
                  .fraud = Uniform() < model_.fraud_share};
  const double evidence = normal_(random_) + (payment.fraud ? kSeparation : 0);
  const double log_odds = std::log(model_.fraud_share / (1 - model_.fraud_share)) +
                          kSeparation * (evidence - kSeparation / 2);
  payment.score = 1 / (1 + std::exp(-log_odds));
  payment.amount = std::exp(3.6 + 0.9 * normal_(random_));
  payment.country = kCountries.at(random_() % kCountries.size());
  payment.channel = kChannels.at(random_() % kChannels.size());
  payment.merchant = static_cast<uint32_t>(random_() % 50'000);

  const bool labeled = Uniform() < model_.labeled_share;
  const Duration delay = WholeMilliseconds(Exponential() * Seconds(model_.mean_label_delay));
  if (labeled) {
    labels_.push(
        {.id = payment.id, .time = payment.time + delay, .is_label = true, .fraud = payment.fraud});
  }
  ScheduleScore();
  return payment;
}

std::optional<Payment> Traffic::Next(Time until) {
  const Time next_score = model_.start + WholeMilliseconds(next_score_seconds_);
  if (labels_.empty() || labels_.top().time > next_score) {
    return next_score < until ? std::optional(Score()) : std::nullopt;
  }
  if (labels_.top().time >= until) return std::nullopt;
  const Payment label = labels_.top();
  labels_.pop();
  return label;
}

std::string IdText(const Payment& payment) {
  const auto [high, low] = payment.id;
  return fmt::format(FMT_COMPILE("{:08x}-{:04x}-4{:03x}-a{:03x}-{:012x}"), high >> 32U,
                     high >> 16U & 0xFFFFU, high & 0xFFFU, low >> 52U, low & 0xFFFF'FFFF'FFFFU);
}

std::string PaymentJson(const Payment& p) {
  if (p.is_label) {
    return fmt::format(FMT_COMPILE(R"({{"id":"{}","timestamp":{},"label":{:d}}})"), IdText(p),
                       Milliseconds(p.time), p.fraud);
  }
  return fmt::format(
      FMT_COMPILE(R"({{"id":"{}","timestamp":{},"score":{:.6g},"amount":{:.2f},"currency":"USD",)"
                  R"("country":"{}","channel":"{}","merchant":"m-{:05}","model_version":"{}"}})"),
      IdText(p), Milliseconds(p.time), p.score, p.amount, p.country, p.channel, p.merchant,
      kVersion);
}

std::string_view PaymentCsvHeader() {
  return "id,timestamp,label,score,amount,currency,country,channel,merchant,model_version\n";
}

std::string PaymentCsv(const Payment& p) {
  if (p.is_label) {
    return fmt::format(FMT_COMPILE("{},{},{:d},,,,,,,\n"), IdText(p), Milliseconds(p.time),
                       p.fraud);
  }
  return fmt::format(FMT_COMPILE("{},{},,{:.6g},{:.2f},USD,{},{},m-{:05},{}\n"), IdText(p),
                     Milliseconds(p.time), p.score, p.amount, p.country, p.channel, p.merchant,
                     kVersion);
}

}  // namespace cutoffd
