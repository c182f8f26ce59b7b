#pragma once

#include <string>
#include <vector>

#include "core/report/report.h"

// The meaning of a report, written the slow and obvious way from the raw events. It shares no logic
// with the engine: no bins, slices, ledger or merging.
namespace cutoffd::test {

struct RawScore {
  std::string id;
  Time time;
  double score = 0;  // With two significant digits, so that binning moves nothing.
  double weight = 1;
  double amount = 0;
  std::string country;
  bool declined = false;

  [[nodiscard]] std::string Json() const;
};

struct RawLabel {
  std::string id;
  Time time;
  int source = 0;
  bool positive = false;

  [[nodiscard]] std::string Json() const;
  auto operator<=>(const RawLabel&) const = default;
};

struct NaiveModel {
  // A monitor of this config reads the topics scores, labels0 and labels1.
  [[nodiscard]] std::string Yaml() const;
  // Checks every count and row of the report, as Boost.Test assertions.
  void Check(const MonitorReport& report) const;

  bool presume_negative = false;
  int maturity_days = 3;
  int horizon_days = 10;
  std::vector<RawScore> scores;  // Every record, repeats too.
  std::vector<RawLabel> labels;
};

}  // namespace cutoffd::test
