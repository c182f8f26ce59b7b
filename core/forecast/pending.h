#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <optional>
#include <vector>

#include "core/forecast/completeness.h"
#include "core/forecast/rates.h"
#include "core/series/excerpt.h"

// Adds the labels that are still expected to a window's evidence, as fractions of events. The usual
// figures of that completed evidence are the `estimated` basis.
namespace cutoffd {

// The labels that the events of one segment and span still have coming.
struct Pending {
  // Of one class, for one group.
  struct InGroup {
    // Sums over one two-digit bin's events. The last two are multiples of their long-run rate.
    struct InBin {
      double events = 0;
      double reported = 0;
      double pending = 0;
    };

    ReportRates rates;
    std::vector<ReportRates> other_rates;  // With less evasion and with more, if that is in doubt.
    absl::flat_hash_map<Bin, InBin> bins;
    double weight = 0;   // Below 0 if more will be withdrawn than will come.
    double error = 0;    // Its standard error, apart from chance in the events themselves.
    double assumed = 0;  // The part of it that rests on ages not yet seen.

    // `reported` and `pending` are as in InBin, for each of its events.
    void Add(const Cohort& cohort, double reported, double pending);
  };

  // One group's positives, if frauds have begun to evade the model and no label has shown it yet.
  struct Evaded {
    double factor = 1;  // Of those that are pending.
    ReportRates rates;
  };

  std::vector<ByGroup<InGroup>> classes;
  double reports = 0;  // Positives that all this was learned from.
  std::optional<ByGroup<Evaded>> evaded;

  // For a span with this much of the class so far.
  [[nodiscard]] Completeness CompletenessOf(const Mass& positives, const Mass& negatives) const;
};

// The evidence as it should be once those labels have come.
[[nodiscard]] Evidence Completed(const Reading& reading, const Pending& pending);

// The same for each way in which `pending` may be off, at the ends of its 95% interval.
void ForEachErrorScenario(const Reading& reading, const Pending& pending,
                          const std::function<void(const Evidence&)>& visit);

}  // namespace cutoffd
