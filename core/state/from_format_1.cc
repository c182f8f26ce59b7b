#include "core/state/from_format_1.h"

#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "core/base/bytes.h"

// Format 1 wrote values one after another, with no tags or lengths. This file is the only
// description of it: each Layout says what came in which order. Most become messages of format 2
// whose tags are their parts' positions, from 1.
namespace cutoffd {
namespace {

struct Layout {
  enum class Kind : uint8_t {
    kSigned,    // A zigzag varint. Times, durations, enums and truth values are these too.
    kUnsigned,  // A varint.
    kDouble,    // Its bits with their bytes reversed, as a varint.
    kText,      // A length, and bytes.
    kAlert,     // Its place in kAlertNames, signed.
    kSetting,   // 0 for none; 1 and a double's bits in 8 bytes; or 2 and a text.
    kStruct,    // Each of the parts.
    kList,      // A count, and the part that often. A map is a list of keys with their values,
                // and an optional value a list of at most one.
    kArray,     // The part, `count` times.
  };

  Kind kind = Kind::kSigned;
  std::vector<Layout> parts;
  size_t count = 0;
};

using Kind = Layout::Kind;

Layout Int() { return {Kind::kSigned}; }
Layout Unsigned() { return {Kind::kUnsigned}; }
Layout Double() { return {Kind::kDouble}; }
Layout Text() { return {Kind::kText}; }
Layout Struct(auto... parts) { return {Kind::kStruct, {parts...}}; }
Layout List(const Layout& item) { return {Kind::kList, {item}}; }
Layout Optional(const Layout& item) { return List(item); }
Layout Map(const Layout& key, const Layout& value) { return List(Struct(key, value)); }
Layout Array(size_t count, const Layout& item) { return {Kind::kArray, {item}, count}; }

Layout Fraction() { return Struct(Double(), Double()); }
Layout FlagCounts() { return Struct(Double(), Double(), Double(), Double(), Double(), Double()); }
Layout RollingSum(const Layout& sum) { return Struct(List(sum), List(sum), Int()); }
Layout Baseline() {
  const Layout slots = Array(168, Struct(Fraction(), Double(), Int(), Double(), Fraction()));
  const Layout hour = Struct(Int(), Int(), Fraction(), Double(), Int());
  return Struct(slots, Optional(Struct(slots)), Fraction(), List(hour), Fraction(),
                Optional(Fraction()), Double(), List(Fraction()), Int(), Int());
}

constexpr std::array<const char*, 12> kAlertNames = {
    "flagged_rate_shift", "scores_stalled",  "records_rejected", "score_drift",
    "threshold_drift",    "threshold_stale", "quality_drop",     "scores_inverted",
    "target_unreachable", "labels_stalled",  "labels_unmatched", "outcome_drift"};

// Reads one record of format 1 from start to end.
class OldRecord {
 public:
  explicit OldRecord(std::string_view bytes) : in_(bytes) {}

  [[nodiscard]] bool Done() const { return in_.Done(); }
  uint64_t Count() { return in_.Unsigned(); }
  int64_t Integer() { return in_.Signed(); }
  double Real() { return std::bit_cast<double>(__builtin_bswap64(in_.Unsigned())); }
  std::string Name() { return std::string(in_.Text()); }

  // Appends the next value to a message, as its field `tag`.
  void Copy(const Layout& layout, std::string& message, uint32_t tag) {
    protozero::pbf_writer out(message);
    switch (layout.kind) {
      case Kind::kSigned:
        return out.add_sint64(tag, Integer());
      case Kind::kUnsigned:
        return out.add_sint64(tag, in_.Unsigned<int64_t>());
      case Kind::kDouble:
        return out.add_double(tag, Real());
      case Kind::kText:
        return out.add_string(tag, Name());
      case Kind::kAlert:
        return out.add_string(tag, kAlertNames.at(in_.Signed()));
      case Kind::kSetting:
        return out.add_message(tag, Setting());
      case Kind::kStruct:
        return out.add_message(tag, Message(layout));
      case Kind::kList:
      case Kind::kArray:
        for (auto n = layout.kind == Kind::kList ? Count() : layout.count; n > 0; --n)
          Copy(layout.parts[0], message, tag);
    }
  }
  // The next struct, as a message.
  std::string Message(const Layout& layout) {
    std::string message;
    for (uint32_t tag = 1; const Layout& part : layout.parts) Copy(part, message, tag++);
    return message;
  }
  void Skip(const Layout& layout) { Message(Struct(layout)); }

 private:
  std::string Setting() {
    std::string message;
    const uint64_t kind = in_.Unsigned();
    if (kind == 1)
      protozero::pbf_writer(message).add_double(1, std::bit_cast<double>(in_.Fixed(8)));
    if (kind == 2) Copy(Text(), message, 2);
    return message;
  }

  ByteReader in_;
};

std::string& DetectorRecord(StateRecords& records, const std::string& alert,
                            const std::string& point = "", const std::string& subject = "") {
  return records[std::string("detector") + '\0' + alert + '\0' + point + '\0' + subject];
}

void ConvertMonitor(OldRecord old, StateRecords& records) {
  std::string& catalog = records["catalog"];
  std::string& totals = records["totals"];
  old.Copy(Unsigned(), catalog, 1);        // The scale.
  old.Copy(Int(), records["history"], 6);  // Until when no `blocked` rule was set.
  for (auto sources = old.Count(); sources > 0; --sources) {
    old.Copy(Struct(Text(), List(Text()), List(Text()), Unsigned()), catalog, 2);
    old.Copy(Int(), totals, 8);  // Its labels.
  }
  // Scores, duplicates, unmatched labels, late labels and missing amounts.
  for (uint32_t tag = 1; tag <= 5; ++tag) old.Copy(Int(), totals, tag);
  old.Copy(Map(Text(), Int()), totals, 6);        // Flags, by point.
  old.Copy(Map(Text(), List(Int())), totals, 7);  // Rejections, by topic and reason.
}

void ConvertHistory(OldRecord old, StateRecords& records) {
  std::string& catalog = records["catalog"];
  std::string& history = records["history"];
  const Layout span = Struct(Int(), Int());
  old.Copy(Int(), history, 1);                               // The clock.
  old.Copy(Int(), history, 2);                               // The oldest day kept.
  old.Copy(span, history, 3);                                // The first and last score.
  old.Copy(List(Struct(List(Text()))), catalog, 3);          // Lineups.
  old.Copy(Map(Text(), span), history, 4);                   // Model versions.
  old.Copy(List(Struct(Text(), Text(), span)), catalog, 4);  // Segments.
  old.Copy(List(Struct(Int(), List(Int()))), history, 5);    // Each source's label times.
}

void ConvertAudit(OldRecord old, StateRecords& records) {
  std::string& audit = records["audit"];
  const Layout value{Kind::kSetting};
  old.Copy(Map(Struct(Text(), Text()), value), audit, 1);
  while (!old.Done()) old.Copy(Struct(Int(), Text(), Text(), value, value), audit, 2);
}

// Format 1 kept the PSI of each hour of the reference, ascending, and fired from four times their
// 95th percentile. Five days with that peak give each window of format 2 the same limit.
void AddDriftPeaks(OldRecord& old, std::string& drift) {
  std::vector<double> psi(old.Count());
  for (double& value : psi) value = old.Real();
  if (psi.empty()) return;
  std::string days;
  for (int day = 0; day < 5; ++day)
    protozero::pbf_writer(days).add_double(1, std::max(4 * psi[psi.size() * 95 / 100], 0.0));
  std::string peaks;
  protozero::pbf_writer(peaks).add_message(1, days);
  for (int window = 0; window < 3; ++window) protozero::pbf_writer(drift).add_message(9, peaks);
}

// The counts that waited to be judged, and with them all of score_drift.
void ConvertSteps(OldRecord old, StateRecords& records) {
  std::string& ticks = records["ticks"];
  const Layout counts = Struct(List(Struct(Int(), Array(8, Int()))), List(Struct(Int(), Int())),
                               Array(12, Int()), Int(), Int(), Int());
  old.Copy(Optional(Int()), ticks, 1);  // The oldest tick not judged.
  old.Copy(Map(Int(), counts), ticks, 2);
  old.Copy(Struct(List(Int()), List(Int())), ticks, 3);  // The drift bands.

  const Layout bands = Array(12, Double());
  const Layout hours = List(Struct(Int(), bands, Int()));
  std::string& drift = DetectorRecord(records, "score_drift") =
      old.Message(Struct(Array(24, Struct(bands)), Map(Int(), bands), hours, hours));
  AddDriftPeaks(old, drift);
  old.Copy(Int(), drift, 6);  // The hours learned.
  old.Copy(Int(), drift, 7);  // Whether it fires.
  old.Copy(Int(), ticks, 4);  // Until when brokers were unreachable.
}

void ConvertDetectorsOfPoint(OldRecord& old, StateRecords& records) {
  const Layout flagged_rate_shift =
      Struct(Baseline(), RollingSum(FlagCounts()), Optional(FlagCounts()), Double(), Int(), Int(),
             List(Struct(Int(), Fraction(), FlagCounts())));
  const Layout version = Struct(Int(), Int(), Double(), Int(), FlagCounts(), Int(), Int());

  const std::string point = old.Name();
  old.Skip(Text());  // Its threshold, which the audit record has too.
  for (auto segments = old.Count(); segments > 0; --segments) {
    const std::string segment = old.Name();
    DetectorRecord(records, "flagged_rate_shift", point, segment) = old.Message(flagged_rate_shift);
  }
  DetectorRecord(records, "threshold_stale", point) =
      old.Message(Struct(Map(Text(), version), Int()));
}

// Format 1 kept the mean scores in a tick for each hour of the week. Format 2 keeps each tick's,
// and is given nine days of those means, which are enough for a precedent a week ago.
void ConvertScoresStalled(OldRecord& old, int64_t closed_until, StateRecords& records) {
  constexpr int64_t kTick = 300'000'000;
  constexpr int64_t kHour = 12 * kTick;
  constexpr int64_t kDay = 24 * kHour;
  std::array<double, 168> means{};
  for (double& mean : means) {
    const double scores = old.Real();
    mean = scores / old.Real();  // NaN for an hour that was never seen.
    old.Skip(Struct(Double(), Int(), Double(), Fraction()));
  }
  old.Skip(Struct(Baseline().parts[1], Fraction()));
  int64_t week_start = 0;  // In the monitor's time zone.
  for (auto hours = old.Count(); hours > 0; --hours) {
    const int64_t start = old.Integer();
    week_start = start / kHour * kHour - old.Integer() * kHour;
    old.Skip(Struct(Fraction(), Double(), Int()));
  }
  old.Skip(Struct(Fraction(), Optional(Fraction()), Double(), List(Fraction()), Int(), Int()));
  old.Skip(Struct(RollingSum(Fraction()), RollingSum(Fraction()), Int(), List(Double())));
  const double hours_with_lulls = old.Real();
  const bool in_batches = hours_with_lulls > 0.05 * old.Real();
  old.Copy(Int(), DetectorRecord(records, "scores_stalled"), 1);  // Whether it fires.
  if (closed_until == 0) return;

  protozero::pbf_writer volume(records["volume"]);
  double owed = 0;
  for (int64_t time = closed_until - 9 * kDay; time < closed_until; time += kTick) {
    const auto hour = static_cast<size_t>(((time / kHour - week_start / kHour) % 168 + 168) % 168);
    double mean = means.at(hour);
    for (size_t day = 0; day < 7 && std::isnan(means.at(hour)); ++day)
      mean = std::fmin(mean, means.at(24 * day + hour % 24));
    owed += std::isnan(mean) ? 0 : mean;
    const double scores = in_batches && time % kHour != 0 ? 0 : std::floor(owed);
    volume.add_sint64(1, static_cast<int64_t>(scores));
    owed -= scores;
  }
  volume.add_sint64(2, closed_until);
}

void ConvertDetectors(OldRecord old, OldRecord steps, StateRecords& records) {
  std::string& alerts = records["alerts"];
  std::string& ticks = records["ticks"];
  const Layout key = Struct(Layout{Kind::kAlert}, Text(), Text());
  const Layout rolling = RollingSum(Fraction());

  old.Copy(Struct(Map(key, Int()), List(Struct(key, Int(), Optional(Int()), Text()))), alerts, 1);
  old.Copy(List(Text()), ticks, 5);  // The points' names.
  for (auto points = old.Count(); points > 0; --points) ConvertDetectorsOfPoint(old, records);
  for (auto sources = old.Count(); sources > 0; --sources) {
    const std::string source = old.Name();
    DetectorRecord(records, "labels_stalled", "", source) =
        old.Message(Struct(Int(), Int(), Int(), Int(), Int(), Int()));
    DetectorRecord(records, "labels_unmatched", "", source) =
        old.Message(Struct(rolling, Fraction(), Double(), Int()));
  }
  ConvertScoresStalled(old, steps.Count() > 0 ? steps.Integer() : 0, records);
  DetectorRecord(records, "records_rejected") = old.Message(Struct(rolling, rolling, Int(), Int()));
  DetectorRecord(records, "quality_drop") =
      old.Message(Struct(Map(Struct(Text(), Text()), Struct(Double(), Double()))));
  DetectorRecord(records, "outcome_drift") = old.Message(Struct(Optional(Int()), Int(), Int()));
  old.Copy(Optional(Int()), alerts, 2);  // The first tick with a score.
  old.Copy(Int(), alerts, 3);            // The last look at quality.
  old.Copy(Optional(Int()), ticks, 6);   // The `baseline_from` that has been applied.
  old.Copy(Int(), ticks, 7);             // Empty ticks in a row.
}

void ConvertLedger(OldRecord old, StateRecords& records) {
  std::string& ledger = records["ledger"] = old.Message(Struct(Unsigned(), Int()));
  while (!old.Done()) old.Copy(Struct(Unsigned(), Int(), Int()), ledger, 3);
}

void ConvertOffsets(OldRecord old, StateRecords& records) {
  const Layout bookmark = Struct(Struct(Text(), Unsigned()), Struct(Int(), Int(), Unsigned()));
  while (!old.Done()) old.Copy(bookmark, records["offsets"], 1);
}

// Format 1 named a histogram by T for traffic or Q for quality, then its slice's start and width,
// and its segment. Label delays were the quality of a segment that no value could have.
std::string SliceName(std::string_view old) {
  constexpr uint64_t kDelaySegment = (1U << 20U) - 1;
  ByteReader in(old.substr(1));
  const uint64_t start = in.Fixed(8);
  const uint64_t width = in.Unsigned();
  const uint64_t segment = in.Unsigned();
  const char* series = old[0] == 'T' ? "traffic" : segment == kDelaySegment ? "delays" : "quality";

  std::string name = std::string("slice") + '\0' + series + '\0';
  ByteWriter out(name);
  out.Fixed(start, 8);
  out.Unsigned(width);
  out.Unsigned(segment == kDelaySegment ? 0 : segment);
  return name;
}

}  // namespace

StateRecords FromFormat1(const StateRecords& old) {
  StateRecords records;
  for (const auto& [name, bytes] : old) {
    OldRecord record(bytes);
    if (name == "monitor") {
      ConvertMonitor(record, records);
    } else if (name == "history") {
      ConvertHistory(record, records);
    } else if (name == "audit") {
      ConvertAudit(record, records);
    } else if (name == "steps") {
      ConvertSteps(record, records);
    } else if (name == "detectors") {
      ConvertDetectors(record, OldRecord(old.at("steps")), records);
    } else if (name == "ledger") {
      ConvertLedger(record, records);
    } else if (name == "offsets") {
      ConvertOffsets(record, records);
    } else if (name == "retention") {
      records[name] = record.Message(Struct(Int(), Int(), Int(), Int(), Optional(Int())));
    } else if (name == "kept_until") {
      records[name] = record.Message(Struct(Int()));
    } else {
      Invariant(name.starts_with('T') || name.starts_with('Q'), "format 1 has no other records");
      records[SliceName(name)] = bytes;
    }
  }
  return records;
}

}  // namespace cutoffd
