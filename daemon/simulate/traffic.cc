#include "daemon/simulate/traffic.h"

#include <algorithm>
#include <utility>

namespace cutoffd {

Traffic::Traffic(TrafficModel model) : model_(std::move(model)) {
  AddFlow(Payment::Origin::kPurchase);
  if (model_.habits.pay_day_share > 0) AddFlow(Payment::Origin::kPayDay);
  if (model_.habits.billed_customers > 0) AddFlow(Payment::Origin::kBilling);
  if (model_.habits.card_testing_interval) AddFlow(Payment::Origin::kCardTesting);
}

void Traffic::AddFlow(Payment::Origin origin) {
  // Runs with one seed but other starts must not share ids, which would make them duplicates.
  std::vector<uint64_t> seeds{model_.seed, model_.seed >> 32U,
                              static_cast<uint64_t>(UnixSeconds(model_.start))};
  if (origin != Payment::Origin::kPurchase) seeds.push_back(static_cast<uint64_t>(origin));
  RandomStream random(seeds);
  const Arrivals arrivals(model_, origin, random);
  flows_.push_back({origin, random, arrivals});
}

void Traffic::Arrive(Flow& flow) {
  arrived_.clear();
  payers_.Pay(flow.origin, flow.arrivals.Next(), flow.random, arrived_);
  for (Payment& payment : arrived_) Decide(payment, flow.random);
  const bool many_cards =
      flow.origin == Payment::Origin::kBilling || flow.origin == Payment::Origin::kCardTesting;
  const size_t per_card = many_cards ? 1 : arrived_.size();
  for (size_t first = 0; first < arrived_.size(); first += per_card)
    labels_.Schedule(std::span(arrived_).subspan(first, per_card), flow.random);
  for (const Payment& payment : arrived_) scores_.push(payment);
  flow.arrivals.Advance(flow.random);
}

void Traffic::Decide(Payment& payment, RandomStream& random) const {
  if (!model_.block_from) return;
  const bool due = payment.score >= *model_.block_from;
  const bool held_out = due && random.Chance(model_.holdout_share);
  payment.decision = due && !held_out ? "decline" : "approve";
  if (held_out) payment.weight = 1 / model_.holdout_share;
}

std::optional<Payment> Traffic::Next(Time until) {
  while (true) {
    Flow& flow =
        *std::ranges::min_element(flows_, {}, [](const Flow& f) { return f.arrivals.Next(); });
    const Time score = scores_.empty() ? Time::max() : scores_.top().time;
    const Time next = std::min({score, labels_.NextTime(), flow.arrivals.Next()});
    if (next >= until) return std::nullopt;
    // Scores go first at a tie, since a label may have no delay.
    if (score == next) {
      const Payment payment = scores_.top();
      scores_.pop();
      return payment;
    }
    if (labels_.NextTime() == next) return labels_.Pop();
    Arrive(flow);
  }
}

}  // namespace cutoffd
