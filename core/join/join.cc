#include "core/join/join.h"

#include "core/join/entry_codec.h"
#include "core/join/merge_rule.h"
#include "core/model/attributes.h"
#include "core/model/flagging.h"

namespace cutoffd {
namespace {

Exposure ExposureOf(const Event& score, Blocking blocking) {
  // A high score does not say whether this one event was let through; the field does.
  const bool let_through =
      score.blockable ? blocking == Blocking::kByScore : blocking == Blocking::kByField;
  if (let_through && score.weight > kWeightUnit) return Exposure::kHoldout;
  return score.blockable ? Exposure::kBlocked : Exposure::kOpen;
}

// Each merge starts from a change that has the id's entry both before and after.
class Merger {
 public:
  Merger(const MonitorSpec& spec, Catalog& catalog)
      : spec_(&spec),
        catalog_(&catalog),
        bins_(&Bins::For(spec.scale)),
        rules_{&catalog.sources, spec.horizon} {}

  void MergeScore(const Event& event, std::string_view attributes, Change& change) {
    AttributeReader reader(attributes);
    const std::string_view segment_values = reader.Texts(spec_->segment_fields.size());
    Scored scored{.time = event.time,
                  .bin = bins_->Of(event.score),
                  .exposure = ExposureOf(event, spec_->blocking),
                  .fingerprint = Fingerprint(event, segment_values),
                  .weight = event.weight,
                  .amount = event.amount};
    if (change.before.score && !Precedes(scored, *change.before.score)) {
      change = {.cause = Change::Cause::kRepeatedScore, .time = event.time};
      return;
    }
    // Only now, so that a score that does not count takes no place among the segment values.
    for (AttributeReader values(segment_values); !values.Done();) {
      scored.segments.push_back(
          catalog_->segments.Admit(scored.segments.size(), values.Text(), event.time));
    }
    scored.verdict = catalog_->lineups.Write(FlaggingPoints(spec_->points, event.score, reader));

    change.cause = Change::Cause::kScore;
    change.has_amount = event.has_amount;
    change.after.score = std::move(scored);
    if (!change.after.labels.empty()) Settle(change.after, rules_);
  }

  // False if the id had this label already.
  bool MergeLabel(const Event& event, Change& change) {
    change.cause = Change::Cause::kLabel;
    change.source = catalog_->sources.IdAt(event.source);
    const Label label{change.source, event.time, event.kind == Event::Kind::kPositive};
    if (!AddLabel(change.after, label, rules_)) return false;
    Settle(change.after, rules_);
    return true;
  }

 private:
  const MonitorSpec* spec_;
  Catalog* catalog_;
  const Bins* bins_;
  LabelRules rules_;
};

}  // namespace

void Join(const EventBatch& batch, const MonitorSpec& spec, Catalog& catalog, Ledger& ledger,
          absl::FunctionRef<void(const Change&)> take) {
  const std::span<const Event> events = batch.Events();
  ledger.Fetch(events);
  Merger merger(spec, catalog);
  EntryRoom room;
  for (size_t i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    Change change;
    change.time = event.time;
    if (const std::string_view known = ledger.Find(i); !known.empty()) {
      change.after = change.before = Unpack(known);
    }
    if (event.IsScore()) {
      merger.MergeScore(event, batch.Attributes(i), change);
    } else if (!merger.MergeLabel(event, change)) {
      continue;
    }
    if (change.cause != Change::Cause::kRepeatedScore)
      ledger.Put(event.key, Pack(change.after, room), event.time);
    take(change);
  }
}

}  // namespace cutoffd
