#include "daemon/export/scrape.h"

#include <prometheus/text_serializer.h>

namespace cutoffd {

void Scrape::Add(std::string_view name, std::string_view help, Labels labels,
                 std::optional<double> value) {
  if (!value) return;
  auto place = places_.find(name);
  if (place == places_.end()) {
    place = places_.emplace(name, families_.size()).first;
    const auto type =
        name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    families_.push_back({std::string(name), std::string(help), type, {}});
  }
  prometheus::ClientMetric& metric = families_[place->second].metric.emplace_back();
  metric.label = std::move(labels);
  metric.counter.value = metric.gauge.value = *value;
}

FamilyTexts Scrape::ByFamily() const {
  const std::string text = prometheus::TextSerializer().Serialize(families_);
  FamilyTexts texts;
  size_t start = 0;
  for (const prometheus::MetricFamily& family : families_) {
    // A line break in a label's value is escaped.
    const size_t end = std::min(text.find("\n# HELP ", start), text.size() - 1) + 1;
    texts[family.name] = text.substr(start, end - start);
    start = end;
  }
  return texts;
}

std::string Scrape::Text(const FamilyTexts& more) const {
  const FamilyTexts own = ByFamily();
  std::string text;
  for (const auto& [name, lines] : own) {
    text += lines;
    const auto rest = more.find(name);
    if (rest != more.end())
      text.append(rest->second, rest->second.find('\n', rest->second.find("\n# TYPE ") + 1) + 1);
  }
  for (const auto& [name, lines] : more) {
    if (!own.contains(name)) text += lines;
  }
  return text;
}

}  // namespace cutoffd
