#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/decode/event_decoder.h"
#include "daemon/engine/intake.h"
#include "daemon/message/message_reader.h"

namespace cutoffd {

// Parses each record of a topic once, and hands it to every monitor that has not yet had it.
class TopicFeed {
 public:
  // One feed for each topic that the monitors read. The intakes must outlive them.
  [[nodiscard]] static std::vector<TopicFeed> ForAll(
      std::span<const std::unique_ptr<Intake>> intakes, const RegistrySettings& registry = {});

  [[nodiscard]] const std::string& Topic() const { return topic_; }
  // There is always a first partition, whose backlog holds the clock until more is known.
  [[nodiscard]] int32_t Partitions() const { return static_cast<int32_t>(cursors_.size()); }
  void AddPartition();

  // What the monitor that is furthest behind needs next.
  [[nodiscard]] int64_t NextOffset(int32_t partition) const;
  // The oldest of the monitors' positions, if any has one.
  [[nodiscard]] std::optional<Time> Position(int32_t partition) const;
  void SetBacklog(int32_t partition, bool backlog);

  // The least and the greatest next offset, among the monitors that have one.
  [[nodiscard]] std::optional<std::pair<int64_t, int64_t>> ReadUpTo(int32_t partition) const;

  // Gives the offset to fetch from: that of the last record taken, unless it is before `first`.
  // That record must then come again, to show that the partition is still the one that was read.
  [[nodiscard]] int64_t Begin(int32_t partition, int64_t first);

  enum class Outcome : uint8_t {
    kTaken,
    kReplaced,  // The partition is not the one that was read before.
    kHeld,      // It waits for its schema, or for the clock to be set. Offer it again in a while.
  };
  Outcome Take(int32_t partition, const Message& message);
  // The partition has nothing more below `offset`.
  Outcome TakeEnd(int32_t partition, int64_t offset);
  [[nodiscard]] const MessageReader& Parser() const { return parser_; }
  // Notes that no record below `offset` is still to come.
  void SkipTo(int32_t partition, int64_t offset);
  // Has the partition read again from its start. The ledger absorbs the repeats.
  void Rewind(int32_t partition);

 private:
  struct Subscriber {
    Intake* intake;
    bool carries_scores;
    EventDecoder decoder;
  };
  struct Cursor {
    Progress::Track track;
    Bookmark* bookmark;
    bool unchecked = false;  // Its last record has yet to come again.
  };

  TopicFeed(std::string topic, const Encoding& encoding, const RegistrySettings& registry,
            std::span<const std::unique_ptr<Intake>> intakes);
  [[nodiscard]] static std::vector<Subscriber> ReadersOf(
      const std::string& topic, std::span<const std::unique_ptr<Intake>> intakes,
      FieldTable& fields);

  // False if the record must wait.
  bool Offer(Subscriber& reader, Progress::Track track, int32_t partition, int64_t offset,
             std::optional<Fault> fault);

  std::string topic_;
  FieldTable fields_;
  std::vector<Subscriber> readers_;
  std::vector<std::vector<Cursor>> cursors_;  // For each partition, one for each reader.
  MessageReader parser_;
  Record record_;
};

}  // namespace cutoffd
