#include "daemon/export/scrape.h"

#include <prometheus/text_serializer.h>

#include <algorithm>
#include <iterator>
#include <span>

namespace cutoffd {
namespace {

bool IsSame(const prometheus::ClientMetric& a, const prometheus::ClientMetric& b) {
  return a.gauge.value == b.gauge.value && a.label == b.label;
}

}  // namespace

void Scrape::Add(std::string_view name, std::string_view help, Labels labels,
                 std::optional<double> value) {
  if (!value) return;
  auto family = families_.find(name);
  if (family == families_.end()) {
    const auto type =
        name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    prometheus::MetricFamily added{std::string(name), std::string(help), type, {}};
    family = families_.emplace(name, std::move(added)).first;
  }
  prometheus::ClientMetric& metric = family->second.metric.emplace_back();
  metric.label = std::move(labels);
  metric.counter.value = metric.gauge.value = *value;
}

std::string Scrape::Text(const LastingSeries* lasting) && {
  const LastingSeries none{Scrape()};
  const LastingSeries& more = lasting != nullptr ? *lasting : none;
  const std::scoped_lock lock(more.mutex_);
  std::string text;
  for (auto& [name, family] : families_) {
    if (const auto shared = more.families_.find(name); shared != more.families_.end()) {
      text += shared->second.TextLedBy(std::move(family.metric));
    } else {
      std::vector<prometheus::MetricFamily> whole;
      whole.push_back(std::move(family));
      text += prometheus::TextSerializer().Serialize(whole);
    }
  }
  for (auto& [name, family] : more.families_) {
    if (!families_.contains(name)) text += family.TextLedBy({});
  }
  return text;
}

LastingSeries::LastingSeries(Scrape series) {
  for (auto& [name, family] : series.families_) families_[name].whole.push_back(std::move(family));
}

const std::string& LastingSeries::Family::TextLedBy(std::vector<prometheus::ClientMetric> series) {
  std::vector<prometheus::ClientMetric>& all = whole.front().metric;
  if (!text.empty() && std::ranges::equal(std::span(all).first(leading), series, IsSame))
    return text;
  all.erase(all.begin(), all.begin() + leading);
  all.insert(all.begin(), std::move_iterator(series.begin()), std::move_iterator(series.end()));
  leading = std::ssize(series);
  text = prometheus::TextSerializer().Serialize(whole);
  return text;
}

}  // namespace cutoffd
