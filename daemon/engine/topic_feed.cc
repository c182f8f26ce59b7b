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
  const TopicPartition partition{topic_, Partitions()};
  std::vector<Cursor>& cursors = cursors_.emplace_back();
  for (const Subscriber& reader : readers_) {
    Bookmark& bookmark = reader.intake->BookmarkOf(partition);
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
  for (Cursor& cursor : cursors_[partition]) {
    *cursor.bookmark = {};
    cursor.unchecked = false;
  }
}

std::optional<std::pair<int64_t, int64_t>> TopicFeed::ReadUpTo(int32_t partition) const {
  std::optional<std::pair<int64_t, int64_t>> range;
  for (const Cursor& cursor : cursors_[partition]) {
    const int64_t next = cursor.bookmark->next;
    if (next == kEarliest) continue;
    const auto [least, most] = range.value_or(std::pair(next, next));
    range = {std::min(least, next), std::max(most, next)};
  }
  return range;
}

int64_t TopicFeed::Begin(int32_t partition, int64_t first) {
  int64_t last = INT64_MAX;
  for (Cursor& cursor : cursors_[partition]) {
    cursor.unchecked = cursor.bookmark->last >= first;
    last = std::min(last, cursor.bookmark->last);
  }
  // Only a real offset is refused when it has been deleted, and so shows a loss.
  return ReadUpTo(partition) ? std::max(last, first) : kEarliest;
}

TopicFeed::Outcome TopicFeed::TakeEnd(int32_t partition, int64_t offset) {
  if (std::ranges::any_of(cursors_[partition], &Cursor::unchecked)) return Outcome::kReplaced;
  SkipTo(partition, offset);
  return Outcome::kTaken;
}

TopicFeed::Outcome TopicFeed::Take(int32_t partition, const Message& message) {
  const uint32_t hash = Key::Of(message.payload.value_or("")).words[0];
  for (Cursor& cursor : cursors_[partition]) {
    const auto [next, last, last_hash] = *cursor.bookmark;
    if (message.offset < last) continue;
    // No record lay between the last and the next.
    if (message.offset == last ? hash != last_hash : cursor.unchecked || message.offset < next)
      return Outcome::kReplaced;
    cursor.unchecked = false;
  }
  if (message.offset < NextOffset(partition)) return Outcome::kTaken;

  const std::optional<Fault> unreadable =
      message.payload ? parser_.Read(message, record_) : std::nullopt;
  if (message.payload && parser_.IsHeld()) return Outcome::kHeld;
  for (size_t i = 0; i < readers_.size(); ++i) {
    const Cursor& cursor = cursors_[partition][i];
    if (message.offset < cursor.bookmark->next) continue;
    if (message.payload && !Offer(readers_[i], cursor.track, partition, message.offset, unreadable))
      return Outcome::kHeld;
    *cursor.bookmark = {message.offset + 1, message.offset, hash};
  }
  return Outcome::kTaken;
}

bool TopicFeed::Offer(Subscriber& reader, Progress::Track track, int32_t partition, int64_t offset,
                      std::optional<Fault> fault) {
  Intake& intake = *reader.intake;
  if (!fault) {
    const Decoded& decoded = reader.decoder.Decode(record_);
    if (std::ranges::any_of(decoded.events,
                            [&](const Event& e) { return intake.IsTooEarlyFor(e); }))
      return false;
    fault = decoded.fault;
    for (const Event& event : decoded.events) {
      const auto refusal = intake.Offer(track, event, decoded.AttributesOf(event));
      if (refusal && !fault)
        fault = Fault{.reason = *refusal, .time = event.time, .of_label = !event.IsScore()};
    }
  }
  if (!fault) return true;
  intake.NoteRejection(fault->time, fault->of_label || !reader.carries_scores);
  if (intake.Reject(topic_, fault->reason)) {
    log::Warning("monitor '{}' rejected {} partition {} offset {} as {}",
                 intake.GetSettings().spec.name, topic_, partition, offset, fault->Describe());
  }
  return true;
}

}  // namespace cutoffd
