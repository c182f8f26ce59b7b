#pragma once

#include <span>
#include <string>

#include "core/analysis/what_if.h"
#include "core/report/report.h"
#include "daemon/evaluate/assessment.h"

// The documents that the web page reads. See docs/report.md.
namespace cutoffd {

// Of /api/v1/overview, /api/v1/curve and /api/v1/flagged.
[[nodiscard]] std::string OverviewJson(std::span<const MonitorReport> monitors);
[[nodiscard]] std::string AnswerJson(const Inquiry& inquiry, const Answer& answer);
[[nodiscard]] std::string FlaggedJson(const FlaggedHours& hours);

// The same three in one, for a page that has no daemon behind it.
struct SavedPage {
  std::string title;
  std::vector<std::string> warnings;
  std::optional<MonitorReport> monitor;
  std::vector<std::string> answers;
  std::map<std::string, std::string> flagged;  // By segment.
};
[[nodiscard]] std::string SavedJson(const SavedPage& page);

// What AnswerJson gives for a window, for a file. The assessment must have a plot.
[[nodiscard]] std::string FileAnswerJson(const Assessment& assessment);

}  // namespace cutoffd
