#include "daemon/export/advice_text.h"

#include <fmt/core.h>

#include <cmath>

#include "daemon/text/printable.h"
#include "daemon/text/text_table.h"

namespace cutoffd {
namespace {

std::string Rules(const PointEvaluation& point, bool has_limits, std::string_view flags) {
  const bool has_amounts = point.deployed.AmountRecall().has_value();
  std::vector<std::string> heading{"rule", "threshold", std::string(flags), "precision", "recall",
                                   "FPR",  "cost"};
  if (has_amounts) heading.insert(heading.begin() + 5, "by amount");
  TextTable table(heading, 1);
  const auto add = [&](std::string_view name, const Cut& cut, const std::string& threshold) {
    std::vector<std::string> row{std::string(name),
                                 threshold,
                                 Decimals(cut.flagged_per_day, 0),
                                 Percent(cut.Precision()),
                                 Percent(cut.Recall()),
                                 Percent(cut.Fpr()),
                                 Quantity(cut.cost)};
    if (has_amounts) row.insert(row.begin() + 5, Percent(cut.AmountRecall()));
    table.Add(row);
  };
  add("deployed", point.deployed,
      point.deployed.threshold ? ThresholdText(point.deployed.threshold) : "varies");
  for (const Rule rule : kRules) {
    const std::optional<Cut>& cut = point.advice.By(rule);
    if (cut && (has_limits || rule != Rule::kConstrained))
      add(Name(rule), *cut, ThresholdText(cut->threshold));
  }
  if (const auto& miss = point.advice.miss)
    add("nearest", miss->nearest, ThresholdText(miss->nearest.threshold));
  return table.Render();
}

std::string MissText(const Miss& miss, const Limits& limits, std::string_view flags) {
  const std::array<std::string_view, kLimits.size()> figures = {"recall", "precision", "FPR",
                                                                flags};
  std::string out =
      "No threshold meets the limits: the model is the problem, not the threshold.\n"
      "The row `nearest` is as near as the curve gets.\n";
  for (const Limit limit : kLimits) {
    if (!miss.best[limit]) continue;
    const auto text = limit == Limit::kMaxFlaggedPerDay ? Quantity : Percent;
    out += fmt::format("Within any other limits, {} can be {} at best; {} is asked.\n",
                       figures.at(static_cast<size_t>(limit)), text(miss.best[limit]),
                       text(limits[limit]));
  }
  return out;
}

std::string Verdict(const PointEvaluation& point, const AdviceWording& wording) {
  const std::optional<Cut>& cut = point.advice.By(Rule::kRecommended);
  if (!cut) return fmt::format("No threshold is recommended. {}\n", point.advice.withheld);
  if (wording.held_out.empty()) {
    return point.version ? fmt::format("The row `recommended` is for version {} alone.\n",
                                       Printable(*point.version))
                         : "";
  }
  const std::string out = fmt::format(
      "Recommended: {}.\n", cut->threshold ? ThresholdText(cut->threshold) : "flag nothing");
  if (!point.held_out) return out + "There are too few events to measure its saving on others.\n";
  const double saving = point.held_out->Saving();
  const std::optional<double> ratio = point.held_out->SavingRatio();
  return out + fmt::format("On {}, it costs {}{} {} than today's threshold.\n", wording.held_out,
                           Quantity(std::abs(saving)),
                           ratio ? " (" + Percent(std::abs(*ratio)) + ")" : "",
                           saving >= 0 ? "less" : "more");
}

}  // namespace

std::string ThresholdText(std::optional<double> threshold) {
  if (!threshold) return "none";
  // Next to 1, the digits that matter come late.
  return fmt::format("{:.{}g}", *threshold, std::abs(1 - *threshold) < 1e-3 ? 12 : 6);
}

std::string AdviceLine(std::string_view point, const PointAdvice& advice) {
  std::string action(Name(advice.action));
  if (advice.action == PointAdvice::Action::kKeep) action += ' ' + ThresholdText(advice.threshold);
  if (advice.action == PointAdvice::Action::kChange)
    action += " to " + (advice.threshold ? ThresholdText(advice.threshold) : "flagging nothing");
  return fmt::format("Advice for {}: {}. {}\n", point, action, Printable(advice.reason));
}

std::string AdviceText(const PointEvaluation& point, const Limits& limits,
                       const AdviceWording& wording) {
  std::string out = Rules(point, !limits.Empty(), wording.flags) + '\n';
  out += point.advice.miss ? MissText(*point.advice.miss, limits, wording.flags)
                           : Verdict(point, wording);
  const std::optional<ThresholdRange>& range = point.advice.near_optimal;
  if (range && range->lowest != range->highest) {
    out += fmt::format(
        "Near-optimal thresholds (within 1% of the least cost, or recommended) lie from {} {}.\n",
        ThresholdText(range->lowest),
        range->highest ? "to " + ThresholdText(range->highest) : "up");
  }
  return out;
}

}  // namespace cutoffd
