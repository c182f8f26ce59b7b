#include "daemon/simulate/payers.h"

#include <algorithm>
#include <cmath>

#include "core/stats/logistic.h"

namespace cutoffd {
namespace {

constexpr std::array<std::string_view, 10> kCountries = {"US", "US", "US", "US", "GB",
                                                         "GB", "DE", "FR", "BR", "JP"};
constexpr std::array<std::string_view, 4> kChannels = {"web", "web", "app", "store"};

// Amounts are log-normal, with a median of 37.
constexpr double kMeanLogAmount = 3.6;
constexpr double kLogAmountDeviation = 0.9;

// Between the signals of one card or basket. Each is still normal with a deviation of 1.
constexpr double kCorrelation = 0.95;
// From a stolen card's first use to each other one: log-normal, from minutes to hours.
constexpr Duration kMedianReuse = std::chrono::minutes(20);
constexpr double kLogReuseDeviation = 1.2;
constexpr Duration kLatestReuse = std::chrono::hours(12);

// Customers whom the model knows well, and hardly ever flags.
constexpr Payers::Signal kSafe{.mean = -1, .deviation = 0.5};
constexpr double kSubscriptionAmount = 9.99;

// Card testing is blatant: it mostly scores above nine in ten other frauds.
constexpr Payers::Signal kTestingAboveFraud{.mean = 1.5, .deviation = 0.3};
constexpr uint32_t kCardsTested = 60;
constexpr double kTestAmount = 1;
constexpr Duration kRunLength = std::chrono::minutes(10);

double Amount(RandomStream& random) {
  return std::exp(kMeanLogAmount + kLogAmountDeviation * random.Normal());
}

double Correlated(double shared, RandomStream& random) {
  return std::sqrt(kCorrelation) * shared + std::sqrt(1 - kCorrelation) * random.Normal();
}

}  // namespace

void Payers::Pay(Payment::Origin origin, Time time, RandomStream& random,
                 std::vector<Payment>& payments) {
  switch (origin) {
    case Payment::Origin::kPurchase:
    case Payment::Origin::kPayDay:
      Purchase(origin, time, random, payments);
      break;
    case Payment::Origin::kBilling:
      Run({.time = time, .amount = kSubscriptionAmount, .origin = origin},
          model_->habits.billed_customers, kSafe, random, payments);
      break;
    case Payment::Origin::kCardTesting:
      Run({.time = time,
           .fraud = true,
           .amount = kTestAmount,
           .merchant = static_cast<uint32_t>(random.Below(model_->merchants)),
           .origin = origin},
          kCardsTested,
          {model_->separation + kTestingAboveFraud.mean, kTestingAboveFraud.deviation}, random,
          payments);
      break;
  }
}

void Payers::Purchase(Payment::Origin origin, Time time, RandomStream& random,
                      std::vector<Payment>& payments) {
  const Habits& habits = model_->habits;
  const Calendar::Day day = calendar_.DayOf(time);
  const bool safe = origin == Payment::Origin::kPayDay;
  Payment payment{.id = random.Id(),
                  .fraud = !safe && random.Chance(model_->fraud_share * day.fraud),
                  .origin = origin};
  payment.cluster = payment.id[0];
  const double mean_uses = payment.fraud ? habits.frauds_per_card : 1;
  // Fewer cards that each pay more often leave the share of fraud as it was.
  if (!random.Chance(1 / mean_uses)) return;
  const bool shows =
      payment.fraud && !(time >= model_->evasion_at && random.Chance(model_->evading_share));
  const Signal signal =
      safe ? kSafe : Signal{.mean = shows ? model_->separation * day.separation : 0};
  const double shared = random.Normal();
  payment.amount = Amount(random);
  Place(payment, random);

  const bool alone = mean_uses == 1 && habits.basket_size == 1;
  const int uses = random.HeavyTailedCount(mean_uses);
  for (int use = 0; use < uses; ++use) {
    const Time paid = use == 0 ? time : NextUseOfCard(time, random);
    const int lines = random.HeavyTailedCount(habits.basket_size);
    for (int line = 0; line < lines; ++line) {
      if (use + line > 0) {
        payment.id = random.Id();
        payment.amount = Amount(random);
      }
      Score(payment, paid,
            signal.mean + signal.deviation * (alone ? shared : Correlated(shared, random)));
      payments.push_back(payment);
    }
  }
}

void Payers::Run(Payment common, uint32_t count, Signal signal, RandomStream& random,
                 std::vector<Payment>& payments) {
  common.cluster = random.Id()[0];
  for (uint32_t i = 0; i < count; ++i) {
    Payment& payment = payments.emplace_back(common);
    payment.id = random.Id();
    payment.country = kCountries.at(random.Below(kCountries.size()));
    payment.channel = "web";
    const Time paid = common.time + random.Within(kRunLength);
    Score(payment, paid, signal.mean + signal.deviation * random.Normal());
  }
}

void Payers::Place(Payment& payment, RandomStream& random) const {
  payment.country = kCountries.at(random.Below(kCountries.size()));
  payment.channel = kChannels.at(random.Below(kChannels.size()));
  payment.merchant = static_cast<uint32_t>(random.Below(model_->merchants));
}

Time Payers::NextUseOfCard(Time first_use, RandomStream& random) const {
  double seconds = std::min(Seconds(kMedianReuse) * std::exp(kLogReuseDeviation * random.Normal()),
                            Seconds(kLatestReuse));
  // Thieves must pay before closing time too, or the evenings would hold nothing but fraud.
  if (model_->habits.office_hours && calendar_.IsOpen(first_use)) {
    while (!calendar_.IsOpen(first_use + WholeMilliseconds(seconds))) seconds /= 2;
  }
  return first_use + WholeMilliseconds(seconds);
}

void Payers::Score(Payment& payment, Time paid, double signal) {
  payment.time = calendar_.ScoredAt(paid);
  const bool retrained = payment.time >= model_->retrain_at;
  payment.score =
      Sigmoid(Logit(model_->fraud_share) + model_->separation * (signal - model_->separation / 2) +
              (retrained ? std::log(model_->retrain_odds) : 0));
  payment.version = retrained ? "2027-01-b" : "2027-01-a";
}

}  // namespace cutoffd
