#include "daemon/setup/preview.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/model/attributes.h"
#include "core/monitor/retention.h"
#include "core/stats/sweep.h"
#include "daemon/clocks.h"
#include "daemon/decode/event_decoder.h"
#include "daemon/kafka/sampler.h"
#include "daemon/text/printable.h"
#include "daemon/text/text_table.h"

namespace cutoffd {
namespace {

constexpr int64_t kRecordsShown = 3;
// The newest labels are for older scores, so many more of those are searched.
constexpr int64_t kScoresSearched = 2'000'000;

using DecodedVisitor = std::function<void(const FieldTable&, const Record&, const Decoded&)>;

double DecodeTail(kafka::Sampler& sampler, const KafkaSettings& kafka,
                  const MonitorSettings& monitor, const StreamSettings& stream, int64_t count,
                  const DecodedVisitor& visit) {
  FieldTable fields;
  EventDecoder decoder(monitor, Roles::OfTopic(monitor, stream.topic), Origin::kKafka, fields);
  MessageReader parser(stream.encoding, kafka.registry, fields);
  Record record;
  return sampler.Tail(stream.topic, count, [&](const Message& message) {
    Decoded unread;
    AwaitSchema(parser, [&] { unread.fault = parser.Read(message, record); });
    visit(fields, record, unread.fault ? unread : decoder.Decode(record));
  });
}

std::string Describe(const FieldTable& fields, const Record& record, const Decoded& decoded) {
  std::vector<std::string> parts;
  for (const Event& event : decoded.events) {
    const std::string what = event.IsScore() ? fmt::format("score {}", event.score)
                             : event.kind == Event::Kind::kPositive ? "positive label"
                                                                    : "negative label";
    parts.push_back(fmt::format("{} at {}", what, FormatTime(std::min(event.time, kLatestTime))));
  }
  std::string text = fmt::format("  {}, from", fmt::join(parts, " and "));
  for (FieldTable::Slot slot = 0; slot < record.values.size(); ++slot) {
    if (!record.values[slot].IsMissing())
      text += fmt::format(" {}={}", fields.Fields()[slot].path.text,
                          Printable(record.values[slot].ToString()));
  }
  return text + '\n';
}

// What one topic's sample held.
class TopicSummary {
 public:
  void Take(const FieldTable& fields, const Record& record, const Decoded& decoded,
            std::set<Key>& labeled) {
    std::optional<Fault> fault = decoded.fault;
    ++records_;
    skipped_ += decoded.events.empty() && !fault ? 1 : 0;
    for (const Event& event : decoded.events) {
      if (IsFuture(event.time, wall_))
        fault = Fault{.reason = Rejection::kFuture, .time = std::min(event.time, kLatestTime)};
      ++(event.IsScore() ? scores_ : labels_);
      if (!event.IsScore()) labeled.insert(event.key);
    }
    if (fault && rejected_[fault->reason].first++ == 0)
      rejected_[fault->reason].second = fault->Describe();
    if (decoded.events.empty()) return;
    if (shown_++ < kRecordsShown) examples_ += Describe(fields, record, decoded);
    for (FieldTable::Slot slot = 0; slot < record.values.size(); ++slot) {
      const FieldTable::Field& field = fields.Fields()[slot];
      if (field.need == FieldTable::Need::kExpected)
        present_[field.path.text] |= !record.values[slot].IsMissing();
    }
  }

  [[nodiscard]] bool IsUsable() const { return records_ == 0 || scores_ + labels_ > 0; }

  [[nodiscard]] std::string Text(const std::string& topic) const {
    std::string text =
        fmt::format("\nTopic {}: the newest {} records hold {} scores and {} labels.\n", topic,
                    records_, scores_, labels_) +
        examples_;
    if (skipped_ > 0) text += fmt::format("  {} were skipped by `where`.\n", skipped_);
    for (const auto& [reason, first] : rejected_)
      text += fmt::format("  {} rejected, the first as {}\n", first.first, first.second);
    for (const auto& [field, present] : present_) {
      if (!present) text += fmt::format("  None has the field `{}`.\n", field);
    }
    return text;
  }

 private:
  Time wall_ = Now::Read().wall;
  int64_t records_ = 0;
  int64_t scores_ = 0;
  int64_t labels_ = 0;
  int64_t skipped_ = 0;
  int64_t shown_ = 0;
  std::string examples_;
  std::map<Rejection, std::pair<int64_t, std::string>> rejected_;
  std::map<std::string, bool> present_;
};

std::string Bytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", std::ceil(bytes / 1e6))
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

// By the formulas of docs/operations.md.
std::string Sizes(const MonitorSettings& monitor, std::vector<Time> times, size_t segments) {
  if (times.size() < 10) return "There are too few scores to tell the disk and memory to expect.\n";
  // The middle ones, so that neither an odd timestamp nor uneven partitions count.
  std::ranges::sort(times);
  const size_t outer = times.size() / 10;
  const double seconds = Seconds(times[times.size() - 1 - outer] - times[outer]);
  if (seconds <= 0)
    return "The scores have one timestamp, which does not tell the disk and memory to expect.\n";
  const double rate = static_cast<double>(times.size() - 1 - 2 * outer) / seconds;
  const double days = Seconds(monitor.spec.horizon + kIdGrace) / Seconds(kDay);
  const double ids = rate * days * Seconds(kDay);
  const double cells = std::min((days + 16) * (10'000 + 1000 * static_cast<double>(segments)),
                                ids * static_cast<double>(1 + monitor.scores.segments.size()));
  return fmt::format(
      "At {:.3g} scores a second, kept for {:.0f} days, in {} segments: expect about {} of disk, "
      "or {} if all get labels, and {} of memory.\n",
      rate, days, segments, Bytes(45 * ids + 20 * cells), Bytes(100 * ids + 20 * cells),
      Bytes(400e6 + 2 * ids + 10 * cells));
}

}  // namespace

Preview PreviewMonitor(const KafkaSettings& kafka, const MonitorSettings& monitor, int64_t count) {
  kafka::Sampler sampler(kafka);
  Preview preview{fmt::format("\nMonitor {}\n", monitor.spec.name)};
  std::set<Key> labeled;
  std::set<std::string> topics;
  for (const StreamSettings* stream : monitor.Streams()) {
    if (!topics.insert(stream->topic).second) continue;
    TopicSummary summary;
    DecodeTail(sampler, kafka, monitor, *stream, count,
               [&](const auto&... read) { summary.Take(read..., labeled); });
    preview.text += summary.Text(stream->topic);
    preview.usable = preview.usable && summary.IsUsable();
  }

  const size_t labels = labeled.size();
  std::vector<Time> times;
  std::vector<std::set<std::string>> values(monitor.scores.segments.size());
  const double share =
      DecodeTail(sampler, kafka, monitor, monitor.scores.stream, std::max(count, kScoresSearched),
                 [&](const FieldTable&, const Record&, const Decoded& decoded) {
                   if (decoded.events.empty() || !decoded.events[0].IsScore()) return;
                   labeled.erase(decoded.events[0].key);
                   times.push_back(decoded.events[0].time);
                   AttributeReader in(decoded.attributes);
                   for (std::set<std::string>& seen : values) {
                     if (const std::string_view value = in.Text();
                         seen.size() <= monitor.spec.max_segment_values)
                       seen.emplace(value);
                   }
                 });
  preview.text += '\n';
  if (labels > 0) {
    const size_t found = labels - labeled.size();
    preview.text += fmt::format(
        "{} of {} labeled ids ({}) find a score among {} {} scores.{}\n", found, labels,
        Percent(Ratio(static_cast<double>(found), static_cast<double>(labels))),
        share < 1 ? "the newest" : "all", times.size(),
        2 * found < labels
            ? " Either their scores are older than those, or the ids differ: compare them above."
            : "");
  }
  size_t segments = 1;
  for (const std::set<std::string>& seen : values) segments += seen.size();
  preview.text += Sizes(monitor, std::move(times), segments);
  return preview;
}

}  // namespace cutoffd
