#include <thread>

#include "config/error.h"
#include "config/load.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/files/temp_dir.h"
#include "daemon/kafka/embedded_broker.h"
#include "daemon/log.h"
#include "daemon/service.h"
#include "daemon/signals.h"
#include "daemon/simulate/produce.h"

namespace cutoffd {
namespace {

constexpr const char* kConfig =
#include "daemon/simulate/traffic.h"
#include "demo_config.inc"
    ;
constexpr Duration kHistory = 35 * kDay;
constexpr double kEventsPerSecond = 0.25;

// The embedded broker keeps too little for weeks of history, so that goes straight to the feeds.
void Backfill(Engine& engine, Traffic& traffic, Time until) {
  const std::string& scores_topic = engine.Intakes()[0]->GetSettings().scores.stream.topic;
  std::vector<TopicFeed> feeds = TopicFeed::ForAll(engine.Intakes());
  TopicFeed& scores = feeds[feeds[0].Topic() == scores_topic ? 0 : 1];
  TopicFeed& labels = feeds[feeds[0].Topic() == scores_topic ? 1 : 0];
  int64_t offset = 0;
  while (const std::optional<Payment> payment = traffic.Next(until)) {
    const std::string json = PaymentJson(*payment);
    (payment->IsLabel() ? labels : scores).Take(0, {.offset = offset++, .payload = json});
  }
  for (TopicFeed& feed : feeds) {
    feed.Rewind(0);
    feed.SetBacklog(0, false);
  }
  engine.Intakes()[0]->Flush();
}

void KeepProducing(const std::stop_token& stop, Traffic& traffic, const Settings& settings) try {
  kafka::Producer producer(settings.kafka.value().brokers);
  while (!stop.stop_requested()) {
    while (const std::optional<Payment> payment = traffic.Next(Now::Read().wall))
      Send(*payment, {}, producer);
    producer.Flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
} catch (const std::exception& failure) {
  log::Error("the simulated traffic has stopped: {}", failure.what());
}

}  // namespace

void DemoCommand(const std::string& listen) {
  const std::optional<Address> address = listen.empty() ? Address() : Address::Parse(listen);
  if (!address) {
    throw UsageError(fmt::format(
        "--listen: expected an address such as 127.0.0.1:19707, but found '{}'", listen));
  }
  HoldSignals();
  log::ShowTimes();
  const TempDir state;
  kafka::EmbeddedBroker broker;
  Settings settings = ReadSettings(config::ParseYaml(kConfig, "demo"));
  settings.kafka = {.brokers = broker.Address()};
  settings.state = {.dir = state.Path()};
  settings.listen = *address;
  broker.CreateTopic(settings.monitors[0].scores.stream.topic, 3);
  broker.CreateTopic(settings.monitors[0].sources[0].stream.topic, 2);

  Service service([&] { return settings; });
  log::Info("simulating {} days of card payments", kHistory / kDay);
  const Time now = Now::Read().wall;
  Traffic traffic({.start = now - kHistory,
                   .events_per_second = kEventsPerSecond,
                   .fraud_share = 0.02,
                   .fraud_only = true,
                   .delay_curve = {{2 * kDay, 0.1}, {7 * kDay, 0.65}, {14 * kDay, 0.97}},
                   .reversed_share = 0.03,
                   .reviewed_share = 0.6,
                   .block_from = 0.7,
                   .holdout_share = 0.2});
  Backfill(service.GetEngine(), traffic, now);
  const std::jthread live(
      [&](const std::stop_token& stop) { KeepProducing(stop, traffic, settings); });
  PrintResult(fmt::format(
      "The demo runs on simulated traffic until you press Ctrl-C. Try:\n"
      "  curl -s {0}/metrics | grep 'segment=\"all\"' | grep -E 'auc|precision|threshold'\n"
      "  curl -s {0}/api/v1/report\n",
      service.Url()));
  service.Run();
}

}  // namespace cutoffd
