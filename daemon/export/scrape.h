#pragma once

#include <prometheus/metric_family.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cutoffd {

using FamilyTexts = std::map<std::string, std::string>;  // Each with its heading, by name.

// One scrape in the making. It is built anew each time, so retired series vanish.
class Scrape {
 public:
  using Label = prometheus::ClientMetric::Label;
  using Labels = std::vector<Label>;

  // A name that ends in _total is a counter, and any other a gauge. An undefined value adds
  // nothing. Label values must be UTF-8, and `help` one line without backslashes.
  void Add(std::string_view name, std::string_view help, Labels labels,
           std::optional<double> value);
  void AddCount(std::string_view name, std::string_view help, Labels labels, int64_t count) {
    Add(name, help, std::move(labels), static_cast<double>(count));
  }

  // In Prometheus's text format, with `more` in the families that they belong to.
  [[nodiscard]] std::string Text(const FamilyTexts& more) const;
  [[nodiscard]] FamilyTexts ByFamily() const;

 private:
  std::vector<prometheus::MetricFamily> families_;
  std::map<std::string, size_t, std::less<>> places_;
};

[[nodiscard]] inline Scrape::Labels With(Scrape::Labels labels, std::string name,
                                         std::string_view value) {
  labels.push_back({std::move(name), std::string(value)});
  return labels;
}

}  // namespace cutoffd
