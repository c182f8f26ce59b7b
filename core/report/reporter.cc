#include "core/report/reporter.h"

#include <algorithm>
#include <utility>

#include "core/analysis/advice.h"
#include "core/analysis/missing_bases.h"
#include "core/analysis/quality_row.h"
#include "core/analysis/retraining.h"
#include "core/analysis/traffic.h"

namespace cutoffd {
namespace {

// The quality rows that every segment has, before they are filled.
std::vector<QualityRow> BlankQualityRows(const MonitorSpec& spec, const History& history,
                                         bool estimates) {
  std::vector<QualityRow> rows;
  if (spec.sources.empty()) return rows;
  for (const WindowSpec& window : spec.quality_windows) {
    const auto add = [&](Basis basis, const Window& sliding) {
      QualityRow& row = rows.emplace_back();
      row.window = window.name;
      row.basis = basis;
      row.span = history.Locate(sliding);
    };
    if (spec.unlabeled == Unlabeled::kUnknown) {
      add(Basis::kObserved, Window::Observed(window.length));
    }
    if (spec.maturity) add(Basis::kMature, Window::Mature(window.length, *spec.maturity));
    if (estimates) add(Basis::kEstimated, Window::Observed(window.length));
  }
  return rows;
}

// Those that are still blank.
void Fill(std::vector<QualityRow>& rows, const MonitorSpec& spec, const Forecaster& forecaster,
          GroundsReader& grounds, const SegmentName& segment, bool labels_unhealthy) {
  const bool whole = segment.id == kAllSegment;
  const SegmentForecast own =
      whole || forecaster.Missing() ? SegmentForecast() : forecaster.Of(segment.id);
  // The observed and the estimated row of a window share these.
  std::map<std::string, std::pair<Reading, std::optional<Pending>>> current;
  for (QualityRow& row : rows) {
    if (!row.segment.empty()) continue;
    row.segment = segment.Text();
    const auto read = [&] {
      Excerpt excerpt = forecaster.Take(segment.id, row.span);
      excerpt.labels_unhealthy = labels_unhealthy;
      return Read(excerpt, spec);
    };
    const auto fill = [&](const Reading& reading, const Pending* pending) {
      const Evidence evidence =
          FillQuality(row, reading, pending, spec.points, {.savings = false, .in_full = whole});
      // Most segments have too few events for any recommendation.
      if (whole || row.evaluation.positives.IsEnough())
        FinishRecommendations(row, evidence, grounds.Take(segment.id, row.span, row.basis), spec);
    };
    if (row.basis == Basis::kMature) {
      fill(read(), nullptr);
      continue;
    }
    const auto [known, added] = current.try_emplace(row.window);
    auto& [reading, pending] = known->second;
    if (added) reading = read();
    if (added && !forecaster.Missing()) pending = (whole ? forecaster.OfAll() : own).In(row.span);
    fill(reading, pending ? &*pending : nullptr);
  }
}

}  // namespace

void Reporter::Kept::Renew(Stamp now, const std::vector<QualityRow>& blank, const History& history,
                           SegmentId segment, GroundsReader& grounds) {
  Kept next{now, {}, blank};
  for (size_t i = 0; i < blank.size(); ++i) {
    // Few labels come after maturity, so most of these rows stay as they were.
    auto& revision = next.cells.emplace_back();
    if (blank[i].basis == Basis::kMature && !grounds.HoldsOtherVersions(blank[i].span))
      revision = history.RevisionOf(segment, blank[i].span);
    if (revision && rows.size() == blank.size() && cells[i] == revision &&
        rows[i].span == blank[i].span && stamp.labels_unhealthy == now.labels_unhealthy) {
      next.rows[i] = std::move(rows[i]);
    }
  }
  *this = std::move(next);
}

MonitorReport Reporter::Windows(const MonitorSpec& spec, const History& history,
                                bool labels_unhealthy, Refresh refresh) {
  const Stamp stamp{history.Revision(), FloorTo(history.Clock(), kHour), labels_unhealthy};
  if (std::exchange(stamp_, stamp) != stamp) {
    const DesignEffects before = forecaster_ ? forecaster_->Effects() : DesignEffects();
    forecaster_ = std::make_unique<Forecaster>(spec, history, std::move(forecaster_));
    // Mature rows are kept while their cells are, but their intervals follow these too.
    if (forecaster_->Effects() != before)
      for (auto& [name, kept] : quality_) std::ranges::fill(kept.cells, std::nullopt);
    grounds_.emplace(spec, history, *forecaster_);
    advice_ = AdviseOnPoints(spec, history, *grounds_, labels_unhealthy);
  }
  GroundsReader& grounds = grounds_.value();
  MonitorReport report{.clock = history.Clock(),
                       .advice = advice_,
                       .missing_bases = MissingBases(spec, history),
                       .delays = forecaster_->Delays(),
                       .histogram_bytes = history.PackedBytes()};
  if (const auto& missing = forecaster_->Missing()) report.missing_bases.push_back(*missing);
  const std::vector<QualityRow> blank = BlankQualityRows(spec, history, !forecaster_->Missing());
  std::map<std::string, Kept> quality;

  for (const SegmentName& segment : history.SegmentTable().List()) {
    const std::string name = segment.Text();
    std::vector<TrafficRow> traffic;
    for (const WindowSpec& window : spec.traffic_windows) {
      traffic.push_back(TrafficOf(spec, history, segment, window));
    }

    Kept& kept = quality[name] = std::move(quality_[name]);
    const bool current =
        kept.stamp == stamp &&
        std::ranges::equal(kept.rows, blank, {}, &QualityRow::span, &QualityRow::span);
    const bool due =
        refresh == Refresh::kEverything || segment.id == kAllSegment || kept.rows.empty();
    if (due && !current) {
      kept.Renew(stamp, blank, history, segment.id, grounds);
      Fill(kept.rows, spec, *forecaster_, grounds, segment, labels_unhealthy);
      segments_revision_ += segment.id == kAllSegment ? 0 : 1;
    }

    const auto has_events = [](const auto& row) { return row.events > 0; };
    if (segment.id == kAllSegment || std::ranges::any_of(traffic, has_events) ||
        std::ranges::any_of(kept.rows, has_events)) {
      report.traffic.insert(report.traffic.end(), traffic.begin(), traffic.end());
      report.quality.insert(report.quality.end(), kept.rows.begin(), kept.rows.end());
    }
  }
  quality_ = std::move(quality);
  segments_revision_ +=
      std::exchange(rows_listed_, report.quality.size()) != report.quality.size() ? 1 : 0;
  report.segments_revision = segments_revision_;
  if (refresh == Refresh::kEverything && std::exchange(versions_stamp_, stamp) != stamp) {
    versions_ = CompareVersions(spec, history, *forecaster_);
  }
  report.versions = versions_;
  return report;
}

}  // namespace cutoffd
