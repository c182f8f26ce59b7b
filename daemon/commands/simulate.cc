#include <thread>

#include "config/error.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/engine/clocks.h"
#include "daemon/files/gzip_file.h"
#include "daemon/simulate/produce.h"

namespace cutoffd {
namespace {

class PaymentFile {
 public:
  explicit PaymentFile(const std::string& path) : file_(path), csv_(Extension(path) == "csv") {
    if (csv_) file_.Write(PaymentCsvHeader());
  }
  void Write(const Payment& payment) {
    file_.Write(csv_ ? PaymentCsv(payment) : PaymentJson(payment) + '\n');
  }
  void Close() { file_.Close(); }

 private:
  OutputFile file_;
  bool csv_;
};

void WriteFiles(Traffic& traffic, Time end, const SimulateOptions& options) {
  PaymentFile scores(options.scores.empty() ? "-" : options.scores);
  std::optional<PaymentFile> labels;
  if (!options.labels.empty() && options.labels != options.scores) labels.emplace(options.labels);
  while (const std::optional<Payment> payment = traffic.Next(end)) {
    (payment->is_label && labels ? *labels : scores).Write(*payment);
  }
  scores.Close();
  if (labels) labels->Close();
}

void WriteTopics(Traffic& traffic, Time end, const SimulateOptions& options) {
  kafka::Producer producer(options.brokers);
  producer.CreateTopic(options.scores_topic, options.partitions);
  producer.CreateTopic(options.labels_topic, options.partitions);
  Produce(traffic, end, producer, options.scores_topic, options.labels_topic);
  while (options.follow) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    Produce(traffic, Now::Read().wall, producer, options.scores_topic, options.labels_topic);
  }
}

}  // namespace

void SimulateCommand(const SimulateOptions& options) {
  const Time end = options.end.empty() ? FloorTo(Now::Read().wall, std::chrono::seconds(1))
                                       : TimeArgument("--end", options.end, "UTC");
  const Time start = end - DurationArgument("--duration", options.duration);
  if (start < Time()) throw UsageError("--duration reaches back before 1970");
  Traffic traffic({.seed = options.seed,
                   .start = start,
                   .events_per_second = options.rate,
                   .fraud_share = options.fraud_rate,
                   .labeled_share = options.labeled,
                   .mean_label_delay = DurationArgument("--label-delay", options.label_delay)});
  (options.brokers.empty() ? WriteFiles : WriteTopics)(traffic, end, options);
}

}  // namespace cutoffd
