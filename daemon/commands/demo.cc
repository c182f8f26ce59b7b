#include <thread>

#include "config/load.h"
#include "config/yaml.h"
#include "core/base/error.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/files/temp_dir.h"
#include "daemon/kafka/embedded_broker.h"
#include "daemon/log.h"
#include "daemon/service/service.h"
#include "daemon/signals.h"
#include "daemon/simulate/produce.h"
#include "daemon/simulate/story.h"

namespace cutoffd {
namespace {

constexpr const char* kConfig =
#include "demo_config.inc"
    ;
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

void Perform(const std::stop_token& stop, Story story, Traffic& traffic, const Service& service,
             const std::string& brokers) try {
  kafka::Producer producer(brokers);
  while (!stop.stop_requested()) {
    const Time now = story.ClockAt(Now::Read()).wall;
    while (const std::optional<Payment> payment = traffic.Next(now)) Send(*payment, {}, producer);
    producer.Flush();
    if (const auto status = service.Board().Latest(); status && !status->monitors.empty()) {
      if (const std::string text = story.Tell(status->monitors[0], service.Url()); !text.empty())
        PrintResult(text);
    }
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

  Story story(Now::Read());
  Service service([&] { return settings; }, [&] { return story.ClockAt(Now::Read()); });
  log::Info("simulating five weeks of card payments");
  Traffic traffic(story.Model());
  Backfill(service.GetEngine(), traffic, story.ClockAt(Now::Read()).wall);
  const std::jthread live([&](const std::stop_token& stop) {
    Perform(stop, story, traffic, service, broker.Address());
  });
  service.Run();
}

}  // namespace cutoffd
