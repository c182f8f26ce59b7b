#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/analysis/plot.h"
#include "core/analysis/recommendation.h"
#include "core/analysis/rows.h"
#include "core/forecast/pending.h"
#include "core/model/spec.h"
#include "core/series/history.h"

// Questions about any stored span, under other costs.
namespace cutoffd {

// What is left out takes its widest or first choice, or stays as configured.
struct Question {
  std::string segment{kAllSegmentName};
  std::optional<Basis> basis;
  std::optional<Time> from;
  std::optional<Time> to;
  std::optional<std::string> point;
  std::optional<double> cost_fp;  // The fixed part, of `point`.
  std::optional<double> cost_fn;  // Only the first tier has these two.
  std::optional<double> cost_fn_per_amount;
};

// The question cannot be answered, and the message says why.
class BadQuestion : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// All that the answer needs, so that it can be worked out on another thread.
struct Inquiry {
  MonitorSpec spec;  // With the question's costs.
  size_t tier = 0;
  std::string segment;
  Basis basis = Basis::kObserved;
  Excerpt excerpt;
  std::optional<Pending> pending;
  Grounds grounds;
};

// Does little but copy, so it is quick. `history` must be packed.
[[nodiscard]] Inquiry Inquire(const Question& question, const MonitorSpec& spec,
                              const History& history);

struct Answer {
  QualityRow row;
  Plot plot;
};

// `resolution` is as for PlotOf.
[[nodiscard]] Answer AnswerTo(const Inquiry& inquiry, size_t resolution = 0);

}  // namespace cutoffd
