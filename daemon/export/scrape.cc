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

std::string Scrape::Text() const { return prometheus::TextSerializer().Serialize(families_); }

}  // namespace cutoffd
