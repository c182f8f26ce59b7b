#include "daemon/engine/topic_feed.h"

#include <algorithm>
#include <map>

#include "daemon/log.h"

namespace cutoffd {

std::vector<TopicFeed> TopicFeed::ForAll(std::span<const std::unique_ptr<Intake>> intakes,
                                         const RegistrySettings& registry) {
  std::map<std::string, Encoding> topics;
  for (const auto& intake : intakes) {
    for (const StreamSettings* stream : intake->GetSettings().Streams())
      topics[stream->topic] = stream->encoding;
  }
  std::vector<TopicFeed> feeds;
  feeds.reserve(topics.size());
  for (const auto& [topic, encoding] : topics)
    feeds.push_back(TopicFeed(topic, encoding, registry, intakes));
  return feeds;
}

TopicFeed::TopicFeed(std::string topic, const Encoding& encoding, const RegistrySettings& registry,
                     std::span<const std::unique_ptr<Intake>> intakes)
    : topic_(std::move(topic)),
      readers_(ReadersOf(topic_, intakes, fields_)),
      parser_(encoding, registry, fields_) {
  AddPartition();
}

std::vector<TopicFeed::Subscriber> TopicFeed::ReadersOf(
    const std::string& topic, std::span<const std::unique_ptr<Intake>> intakes,
    FieldTable& fields) {
  std::vector<Subscriber> readers;
  for (const auto& intake : intakes) {
    const MonitorSettings& monitor = intake->GetSettings();
    const Roles roles = Roles::OfTopic(monitor, topic);
    if (!roles.scores && roles.sources.empty()) continue;
    readers.push_back(
        {intake.get(), roles.scores, EventDecoder(monitor, roles, Origin::kKafka, fields)});
  }
  return readers;
}

void TopicFeed::AddPartition() {
  const std::pair partition(topic_, Partitions());
  std::vector<Cursor>& cursors = cursors_.emplace_back();
  for (const Subscriber& reader : readers_) {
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

int64_t TopicFeed::StartOffset(int32_t partition, int64_t first) const {
  const auto start = [&](const Cursor& cursor) {
    return cursor.bookmark->last >= first ? cursor.bookmark->last : cursor.bookmark->next;
  };
  return start(std::ranges::min(cursors_[partition], {}, start));
}

TopicFeed::Outcome TopicFeed::Take(int32_t partition, const Message& message) {
  const uint32_t hash = Key::Of(message.payload.value_or("")).words[0];
  for (const Cursor& cursor : cursors_[partition]) {
    if (cursor.bookmark->last == message.offset && cursor.bookmark->last_hash != hash)
      return Outcome::kReplaced;
  }
  if (!message.payload) {
    SkipTo(partition, message.offset + 1);
    return Outcome::kTaken;
  }
  const std::optional<Fault> unreadable = parser_.Read(message, record_);
  if (parser_.IsHeld()) return Outcome::kHeld;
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
  return Outcome::kTaken;
}

}  // namespace cutoffd
