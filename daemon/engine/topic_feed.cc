#include "daemon/engine/topic_feed.h"

#include <algorithm>
#include <set>

#include "daemon/log.h"

namespace cutoffd {

std::vector<TopicFeed> TopicFeed::ForAll(std::span<const std::unique_ptr<Intake>> intakes) {
  std::set<std::string> topics;
  for (const auto& intake : intakes) {
    topics.insert(intake->GetSettings().scores.stream.topic);
    for (const auto& source : intake->GetSettings().sources) topics.insert(source.stream.topic);
  }
  std::vector<TopicFeed> feeds;
  feeds.reserve(topics.size());
  for (const std::string& topic : topics) feeds.push_back(TopicFeed(topic, intakes));
  return feeds;
}

TopicFeed::TopicFeed(std::string topic, std::span<const std::unique_ptr<Intake>> intakes)
    : topic_(std::move(topic)), readers_(ReadersOf(topic_, intakes, fields_)), json_(fields_) {
  AddPartition();
}

std::vector<TopicFeed::Reader> TopicFeed::ReadersOf(
    const std::string& topic, std::span<const std::unique_ptr<Intake>> intakes,
    FieldTable& fields) {
  std::vector<Reader> readers;
  for (const auto& intake : intakes) {
    const MonitorSettings& monitor = intake->GetSettings();
    Roles roles{.scores = monitor.scores.stream.topic == topic};
    for (size_t place = 0; place < monitor.sources.size(); ++place) {
      if (monitor.sources[place].stream.topic == topic) roles.sources.push_back(place);
    }
    if (!roles.scores && roles.sources.empty()) continue;
    readers.push_back(
        {intake.get(), roles.scores, EventDecoder(monitor, roles, Origin::kKafka, fields)});
  }
  return readers;
}

void TopicFeed::AddPartition() {
  const std::pair partition(topic_, Partitions());
  std::vector<Cursor>& cursors = cursors_.emplace_back();
  for (const Reader& reader : readers_) {
    Bookmark& bookmark = reader.intake->GetBookmarks()[partition];
    cursors.push_back({reader.intake->Tracks().AddTrack(reader.carries_scores), &bookmark});
  }
}

int64_t TopicFeed::NextOffset(int32_t partition) const {
  const auto next_offset = [](const Cursor& cursor) { return cursor.bookmark->next; };
  return next_offset(std::ranges::min(cursors_[partition], {}, next_offset));
}

std::optional<Time> TopicFeed::Position(int32_t partition) const {
  std::optional<Time> oldest;
  for (size_t i = 0; i < readers_.size(); ++i) {
    const auto position = readers_[i].intake->Tracks().Position(cursors_[partition][i].track);
    if (position && (!oldest || position < oldest)) oldest = position;
  }
  return oldest;
}

void TopicFeed::SetBacklog(int32_t partition, bool backlog) {
  for (size_t i = 0; i < readers_.size(); ++i) {
    readers_[i].intake->Tracks().SetBacklog(cursors_[partition][i].track, backlog);
  }
}

void TopicFeed::SkipTo(int32_t partition, int64_t offset) {
  for (const Cursor& cursor : cursors_[partition]) {
    cursor.bookmark->next = std::max(cursor.bookmark->next, offset);
  }
}

void TopicFeed::Rewind(int32_t partition) {
  for (const Cursor& cursor : cursors_[partition]) *cursor.bookmark = {};
}

std::optional<Fault> TopicFeed::Parse(std::string_view payload, const Message& message) {
  if (auto fault = json_.Read(payload, record_)) return fault;
  record_.kafka_time = message.time;
  for (FieldTable::Slot slot = 0; slot < fields_.Fields().size(); ++slot) {
    const FieldPath& path = fields_.Fields()[slot].path;
    std::string_view& value = record_.values[slot];
    switch (path.place) {
      case FieldPath::Place::kBody:
        break;
      case FieldPath::Place::kKafkaKey:
        value = message.key;
        break;
      case FieldPath::Place::kKafkaHeader:
        value = message.header(path.steps[0]);
        break;
      case FieldPath::Place::kKafkaTimestamp:
        kafka_time_text_ =
            message.time ? std::to_string(message.time->time_since_epoch().count()) : "";
        value = kafka_time_text_;
        break;
    }
  }
  return std::nullopt;
}

int64_t TopicFeed::StartOffset(int32_t partition, int64_t first) const {
  const auto start = [&](const Cursor& cursor) {
    return cursor.bookmark->last >= first ? cursor.bookmark->last : cursor.bookmark->next;
  };
  return start(std::ranges::min(cursors_[partition], {}, start));
}

bool TopicFeed::Take(int32_t partition, const Message& message) {
  const uint32_t hash = Key::Of(message.payload.value_or("")).words[0];
  for (const Cursor& cursor : cursors_[partition]) {
    if (cursor.bookmark->last == message.offset && cursor.bookmark->last_hash != hash) return false;
  }
  if (!message.payload) {
    SkipTo(partition, message.offset + 1);
    return true;
  }
  const std::optional<Fault> unreadable = Parse(*message.payload, message);
  for (size_t i = 0; i < readers_.size(); ++i) {
    const Cursor& cursor = cursors_[partition][i];
    if (message.offset < cursor.bookmark->next) continue;
    *cursor.bookmark = {message.offset + 1, message.offset, hash};

    Intake& intake = *readers_[i].intake;
    std::optional<Fault> fault = unreadable;
    if (!fault) {
      const Decoded& decoded = readers_[i].decoder.Decode(record_);
      fault = decoded.fault;
      for (const Event& event : decoded.events) {
        const auto refusal = intake.Offer(cursor.track, event, decoded.ValuesOf(event));
        if (refusal && !fault)
          fault = Fault{.reason = *refusal, .time = event.time, .of_label = !event.IsScore()};
      }
    }
    if (!fault) continue;
    intake.NoteRejection(fault->time, fault->of_label || !readers_[i].carries_scores);
    if (intake.Reject(topic_, fault->reason)) {
      log::Warning("monitor '{}' rejected {} partition {} offset {} as {}",
                   intake.GetSettings().spec.name, topic_, partition, message.offset,
                   fault->Describe());
    }
  }
  return true;
}

}  // namespace cutoffd
