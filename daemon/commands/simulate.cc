#include <absl/time/time.h>
#include <fmt/core.h>

#include <functional>
#include <thread>

#include "config/read.h"
#include "config/yaml.h"
#include "core/base/error.h"
#include "daemon/clocks.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/files/gzip_file.h"
#include "daemon/simulate/produce.h"
#include "daemon/simulate/traffic.h"

namespace cutoffd {
namespace {

class PaymentFile {
 public:
  explicit PaymentFile(const std::string& path) : file_(path), csv_(Extension(path) == "csv") {
    if (csv_) file_.Write(kPaymentCsvHeader);
  }
  void Write(const Payment& payment) {
    file_.Write(csv_ ? PaymentCsv(payment) : PaymentJson(payment) + '\n');
  }
  void Close() { file_.Close(); }

 private:
  OutputFile file_;
  bool csv_;
};

using Visitor = std::function<void(const Payment&)>;
// Visits the records up to a time.
using Stream = std::function<void(Time until, const Visitor& visit)>;

void WriteFiles(const Stream& stream, Time end, const SimulateOptions& options) {
  PaymentFile scores(options.scores.empty() ? "-" : options.scores);
  std::optional<PaymentFile> labels;
  if (!options.labels.empty() && options.labels != options.scores) labels.emplace(options.labels);
  stream(end, [&](const Payment& payment) {
    (payment.IsLabel() && labels ? *labels : scores).Write(payment);
  });
  scores.Close();
  if (labels) labels->Close();
}

void WriteTopics(const Stream& stream, Time end, const SimulateOptions& options) {
  const PaymentTopics topics{options.scores_topic, options.labels_topic};
  kafka::Producer producer(options.brokers);
  producer.CreateTopic(topics.scores, options.partitions);
  producer.CreateTopic(topics.labels, options.partitions);
  for (Time until = end;; until = Now::Read().wall) {
    stream(until, [&](const Payment& payment) { Send(payment, topics, producer); });
    producer.Flush();
    if (!options.follow) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

Habits HabitsOf(const SimulateOptions& options) {
  // One card's payments are held in memory together, and their number is a product of two sizes.
  constexpr double kLargestMeanSize = 100;
  constexpr double kLargestPayDayShare = 10;
  Habits habits = options.model.habits;
  habits.frauds_per_card =
      NumberArgument("--frauds-per-card", options.frauds_per_card, 1, kLargestMeanSize).value_or(1);
  habits.basket_size =
      NumberArgument("--basket-size", options.basket_size, 1, kLargestMeanSize).value_or(1);
  habits.after_hours_share = NumberArgument("--after-hours", options.after_hours, 0, 1).value_or(0);
  habits.pay_day_share =
      NumberArgument("--pay-days", options.pay_days, 0, kLargestPayDayShare).value_or(0);
  habits.day_swing = NumberArgument("--day-swing", options.day_swing, 0, 1).value_or(0);
  if (!options.nightly_batch.empty())
    habits.nightly_batch_lateness = DurationArgument("--nightly-batch", options.nightly_batch);
  if (!options.card_testing.empty()) {
    habits.card_testing_interval = DurationArgument("--card-testing", options.card_testing);
    if (habits.card_testing_interval < std::chrono::minutes(10)) {
      throw UsageError(
          fmt::format("--card-testing: expected a duration of at least 10m, the length of a burst, "
                      "but found '{}'",
                      options.card_testing));
    }
  }
  return habits;
}

TrafficModel ModelOf(const SimulateOptions& options, Time end) {
  TrafficModel model = options.model;
  model.start = end - DurationArgument("--duration", options.duration);
  if (model.start < Time()) throw UsageError("--duration reaches back before 1970");
  model.mean_label_delay = DurationArgument("--label-delay", options.label_delay);
  model.mean_review_delay = DurationArgument("--review-delay", options.review_delay);
  model.block_from = NumberArgument("--block-from", options.block_from, 0, 1);
  if (!options.delay_curve.empty()) {
    model.delay_curve =
        config::ReadDelayCurve(config::ParseYaml(options.delay_curve, "--delay-curve"));
  }
  if (!options.evasion_for.empty())
    model.evasion_at = end - DurationArgument("--evasion-for", options.evasion_for);
  if (!options.retrained_for.empty())
    model.retrain_at = end - DurationArgument("--retrained-for", options.retrained_for);
  model.habits = HabitsOf(options);
  if (absl::TimeZone zone; !absl::LoadTimeZone(model.timezone, &zone)) {
    throw UsageError(
        fmt::format("--timezone: expected a time zone such as UTC or Europe/Berlin, but found '{}'",
                    model.timezone));
  }
  return model;
}

}  // namespace

void SimulateCommand(const SimulateOptions& options) {
  const Time end = options.end.empty() ? FloorTo(Now::Read().wall, std::chrono::seconds(1))
                                       : TimeArgument("--end", options.end, "UTC");
  const TrafficModel model = ModelOf(options, end);
  const bool with_habits = model.habits != Habits();
  Traffic traffic(model);
  std::optional<OutputFile> truth;
  if (!options.truth.empty()) truth.emplace(options.truth).Write(TruthCsvHeader(with_habits));
  const Stream stream = [&](Time until, const Visitor& visit) {
    while (const std::optional<Payment> payment = traffic.Next(until)) {
      if (truth && !payment->IsLabel()) truth->Write(TruthCsv(*payment, with_habits));
      visit(*payment);
    }
  };
  (options.brokers.empty() ? WriteFiles : WriteTopics)(stream, end, options);
  if (truth) truth->Close();
}

}  // namespace cutoffd
