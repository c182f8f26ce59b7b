#pragma once

#include <prometheus/metric_family.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cutoffd {

class LastingSeries;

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

  // In Prometheus's text format, with any `lasting` series in the families that they belong to.
  [[nodiscard]] std::string Text(const LastingSeries* lasting) &&;

 private:
  friend class LastingSeries;

  std::map<std::string, prometheus::MetricFamily, std::less<>> families_;
};

// Series that are built once for many scrapes. Thread-safe.
//
// A family must be written in one piece, and a scrape may have series of its own in it. So its text
// is kept, and written anew only when those have changed.
class LastingSeries {
 public:
  explicit LastingSeries(Scrape series);

 private:
  friend class Scrape;

  struct Family {
    std::vector<prometheus::MetricFamily> whole;  // Only one, but the serializer takes a vector.
    std::ptrdiff_t leading = 0;  // How many of its series are those of the last scrape.
    std::string text;            // Empty until it is first asked for.

    const std::string& TextLedBy(std::vector<prometheus::ClientMetric> series);
  };

  mutable std::mutex mutex_;
  mutable std::map<std::string, Family> families_;
};

[[nodiscard]] inline Scrape::Labels With(Scrape::Labels labels, std::string name,
                                         std::string_view value) {
  labels.push_back({std::move(name), std::string(value)});
  return labels;
}

}  // namespace cutoffd
