#include "daemon/export/svg.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "daemon/export/advice_text.h"
#include "daemon/text/printable.h"
#include "daemon/text/text_table.h"

namespace cutoffd {
namespace {

constexpr double kLeft = 84;
constexpr double kTop = 84;
constexpr double kWidth = 680;
constexpr double kHeight = 410;

struct Axis {
  std::string_view title;
  double lowest = 0;
  double highest = 1;
  bool logarithmic = false;

  // From 0 to 1.
  [[nodiscard]] double Along(double value) const {
    if (!logarithmic) return (value / 2 - lowest / 2) / (highest / 2 - lowest / 2);
    return std::log(std::max(value, lowest / 10) / lowest) / std::log(highest / lowest);
  }

  [[nodiscard]] std::vector<double> Ticks() const {
    const double rough = highest / 6 - lowest / 6;
    const double unit = std::pow(10, std::floor(std::log10(rough)));
    const double step = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : 2);
    std::vector<double> ticks;
    for (int n = 0; n < 12; ++n) {
      const double tick =
          logarithmic ? lowest * std::pow(10, n) : (std::ceil(lowest / step) + n) * step;
      if (Along(tick) <= 1.001) ticks.push_back(tick);
    }
    return ticks;
  }
};

using Place = std::optional<std::pair<double, double>>;

struct Figure {
  std::string title;
  Axis x;
  Axis y;
  std::function<Place(const Cut&)> place;
  std::vector<std::pair<double, double>> guide;
  std::string_view guide_name;
  bool shaded = false;

  [[nodiscard]] std::string Pixel(const std::pair<double, double>& at) const {
    return fmt::format("{:.1f},{:.1f}", kLeft + kWidth * std::clamp(x.Along(at.first), -1.0, 2.0),
                       kTop + kHeight * (1 - std::clamp(y.Along(at.second), -1.0, 100.0)));
  }
};

std::string Label(double x, double y, std::string_view attributes, std::string_view text) {
  return fmt::format(
      R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes,
      absl::StrReplaceAll(Printable(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
}

std::string Axes(const Figure& figure) {
  constexpr std::string_view kMiddle = R"(text-anchor="middle")";
  std::string out;
  for (const double tick : figure.x.Ticks()) {
    const double x = kLeft + kWidth * figure.x.Along(tick);
    out += fmt::format(R"(<path d="M{:.1f} {}v{}" stroke="#dfe3e8"/>)", x, kTop, kHeight) +
           Label(x, kTop + kHeight + 22, kMiddle, fmt::format("{:.12g}", tick));
  }
  for (const double tick : figure.y.Ticks()) {
    const double y = kTop + kHeight * (1 - figure.y.Along(tick));
    out += fmt::format(R"(<path d="M{} {:.1f}h{}" stroke="#dfe3e8"/>)", kLeft, y, kWidth) +
           Label(kLeft - 8, y + 5, R"(text-anchor="end")", fmt::format("{:.12g}", tick));
  }
  return out + Label(kLeft + kWidth / 2, kTop + kHeight + 48, kMiddle, figure.x.title) +
         Label(-kTop - kHeight / 2, 18, R"svg(text-anchor="middle" transform="rotate(-90)")svg",
               figure.y.title);
}

std::string Lines(const Figure& figure, const Plot& plot) {
  std::string curve = figure.shaded ? figure.Pixel({0, 0}) : "";
  for (const Cut& cut : plot.curve) {
    if (const Place at = figure.place(cut)) curve += ' ' + figure.Pixel(*at);
  }
  std::string guide;
  for (const auto& at : figure.guide) guide += ' ' + figure.Pixel(at);
  return fmt::format(
      R"svg(<clipPath id="area"><rect x="{}" y="{}" width="{}" height="{}"/></clipPath><g clip-path="url(#area)" fill="none">)svg"
      R"(<polygon points="{}" fill="#0072b2" fill-opacity="0.15"/><polyline points="{}" stroke="#59626d" stroke-dasharray="6 5"/>)"
      R"(<polyline points="{}" stroke="#0072b2" stroke-width="2.5" stroke-linejoin="round"/></g>)",
      kLeft - 2, kTop - 2, kWidth + 4, kHeight + 4,
      figure.shaded ? curve + ' ' + figure.Pixel({1, 0}) : "", guide, curve);
}

std::string Marks(const Figure& figure, const Evaluation& figures) {
  std::string out;
  double left = kLeft;
  const auto key = [&](std::string_view shape, const std::string& name) {
    out += fmt::format(R"svg(<path transform="translate({},580)" {}/>)svg", left + 8, shape) +
           Label(left + 24, 585, "", name);
    left += 240;
  };
  const auto mark = [&](std::string_view name, const std::optional<Cut>& cut,
                        std::string_view shape) {
    const Place at = cut ? figure.place(*cut) : Place();
    if (!at) return;
    out += fmt::format(R"svg(<path transform="translate({})" {}/>)svg", figure.Pixel(*at), shape);
    key(shape, cut->threshold ? fmt::format("{} {}", name, ThresholdText(cut->threshold))
                              : std::string(name));
  };
  if (!figures.points.empty()) {
    mark("Deployed", figures.points[0].deployed, R"(d="M-6-6h12v12h-12z" fill="#c85200")");
    mark("Recommended", figures.points[0].advice.By(Rule::kRecommended),
         R"(d="M0-9l8 14h-16z" fill="#00815e")");
  }
  if (!figure.guide.empty())
    key(R"(d="M-9 0h18" stroke="#59626d" stroke-dasharray="6 5")", std::string(figure.guide_name));
  return out;
}

}  // namespace

std::map<std::string, std::string> SvgPlots(std::string_view subject, const Evaluation& figures,
                                            const Plot& plot) {
  const auto draw = [&](const Figure& figure, std::string_view lacking) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 610" font-family="sans-serif" font-size="15" fill="#1b1f24"><rect width="800" height="610" fill="#fff"/>)" +
           Label(kLeft, 36, R"(font-size="22" font-weight="bold")", figure.title) +
           Label(kLeft, 62, R"(fill="#59626d")", subject) +
           (lacking.empty() ? Axes(figure) + Lines(figure, plot) + Marks(figure, figures)
                            : Label(kLeft, 300, "", lacking)) +
           "</svg>\n";
  };
  const auto both = [](std::optional<double> x, std::optional<double> y) {
    return x && y ? Place({*x, *y}) : Place();
  };
  const std::string_view one_class = figures.roc_auc ? "" : "This needs events of both classes.";
  const double prevalence = figures.Prevalence().value_or(0);

  double least = HUGE_VAL;
  double most = 0;
  for (const Cut& cut : plot.curve) {
    least = std::min(least, cut.cost.value_or(0));
    most = std::max(most, cut.cost.value_or(0));
  }
  // Flagging everything can cost so much that the minimum would look flat.
  const double shown = std::max(
      3 * least, 1.3 * (figures.points.empty() ? 0 : figures.points[0].deployed.cost.value_or(0)));
  const ScoreHistogram& scores = plot.histogram;
  return {
      {"roc.svg", draw({"ROC curve: AUC " + Decimals(figures.roc_auc, 3),
                        {"False-positive rate"},
                        {"True-positive rate"},
                        [&](const Cut& cut) { return both(cut.Fpr(), cut.Recall()); },
                        {{0, 0}, {1, 1}},
                        "Chance",
                        true},
                       one_class)},
      {"precision_recall.svg",
       draw({"Precision and recall: average precision " + Decimals(figures.average_precision, 3),
             {"Recall"},
             {"Precision"},
             [&](const Cut& cut) { return both(cut.Recall(), cut.Precision()); },
             {{0, prevalence}, {1, prevalence}},
             "Prevalence"},
            one_class)},
      {"cost.svg",
       draw({"Cost against threshold",
             {"Threshold", scores.edges.front(), scores.edges.back(), scores.logarithmic},
             {"Cost", 0, 1.05 * (shown > 0 ? std::min(shown, most) : most)},
             [&](const Cut& cut) { return both(cut.threshold, cut.cost); }},
            most > 0 ? "" : "This needs labeled events, and costs.")}};
}

}  // namespace cutoffd
