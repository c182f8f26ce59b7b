#include "daemon/replay/pictures.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/export/page.h"
#include "daemon/export/page_json.h"
#include "daemon/export/svg.h"

namespace cutoffd {
namespace {

constexpr size_t kMostBytes = 1'950'000;
constexpr size_t kMostListed = 100;  // Of alerts, changes and versions.
constexpr size_t kResolution = 40;
constexpr size_t kSegmentResolution = 10;
constexpr size_t kSvgResolution = 500;

Inquiry InquiryOf(Intake& intake, const QualityRow& row, std::optional<std::string> point) {
  return intake.Ask({row.segment, row.basis, row.span.start, row.span.end, std::move(point)});
}

// As it stands in the page.
size_t BytesOf(const std::string& json) { return json.size() + 5 * std::ranges::count(json, '<'); }

// `all`, and then by their events.
std::vector<std::string> SegmentsBySize(const MonitorReport& report) {
  std::map<std::string, int64_t> events;
  for (const TrafficRow& row : report.traffic) events[row.segment] += row.events;
  for (const QualityRow& row : report.quality) events[row.segment] += row.events;
  events[std::string(kAllSegmentName)] = INT64_MAX;
  std::vector<std::string> segments;
  for (const auto& [segment, count] : events) segments.push_back(segment);
  std::ranges::stable_sort(segments, std::greater(),
                           [&](const std::string& s) { return events[s]; });
  return segments;
}

void KeepLatest(auto& items) {
  items.erase(items.begin(), items.end() - std::min(items.size(), kMostListed));
}

// Adds the segment's views while there is room. False if some did not fit.
bool AddSegment(SavedPage& page, size_t& bytes, Intake& intake, const MonitorReport& report,
                const std::string& segment) {
  const auto fits = [&](const std::string& json) {
    return (bytes += BytesOf(json) + 7 * segment.size() + 150) <= kMostBytes;
  };
  std::string flagged = FlaggedJson(intake.Hours(segment));
  if (!fits(flagged)) return false;
  page.flagged[segment] = std::move(flagged);
  page.monitor->traffic.push_back({.segment = segment});
  for (const QualityRow& row : report.quality) {
    if (row.segment != segment) continue;
    page.monitor->quality.push_back(row);
    for (size_t tier = 0; tier < std::max<size_t>(report.points.size(), 1) && row.events > 0;
         ++tier) {
      const Inquiry inquiry =
          InquiryOf(intake, row,
                    report.points.empty() ? std::nullopt : std::optional(report.points[tier].name));
      Answer answer =
          AnswerTo(inquiry, segment == kAllSegmentName ? kResolution : kSegmentResolution);
      answer.row.window = row.window;
      answer.row.evaluation.calibration.value().isotonic.clear();
      std::string json = AnswerJson(inquiry, answer);
      if (!fits(json)) return false;
      page.answers.push_back(std::move(json));
    }
  }
  return true;
}

}  // namespace

std::string ReportPage(Intake& intake, MonitorReport report) {
  std::ranges::stable_partition(report.alerts,
                                [](const Episode& e) { return e.until.has_value(); });
  KeepLatest(report.alerts);
  KeepLatest(report.changes);
  KeepLatest(report.versions);
  SavedPage page{.title = report.name, .monitor = report};
  page.monitor->traffic.clear();
  page.monitor->quality.clear();
  size_t bytes = Page(SavedJson(page)).size();
  const std::vector<std::string> segments = SegmentsBySize(report);
  const auto cut = std::ranges::find_if_not(
      segments, [&](const std::string& s) { return AddSegment(page, bytes, intake, report, s); });
  if (cut != segments.end()) {
    page.warnings.push_back(
        fmt::format("To keep this file small, the {} smallest of the {} segments are left out, "
                    "wholly or in part.",
                    segments.end() - cut, segments.size()));
  }
  return Page(SavedJson(page));
}

std::map<std::string, std::string> ReportSvgs(Intake& intake, const MonitorReport& report) {
  const QualityRow* row = report.SoundestRow();
  if (row == nullptr)
    throw std::runtime_error("--svg: no quality window has an event with a known outcome");
  const Answer answer = AnswerTo(InquiryOf(intake, *row, {}), kSvgResolution);
  return SvgPlots(fmt::format("{}: the {} {} window", report.name, Name(row->basis), row->window),
                  answer.row.evaluation, answer.plot);
}

}  // namespace cutoffd
