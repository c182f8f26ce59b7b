#include "core/series/delays.h"

#include <algorithm>
#include <vector>

namespace cutoffd {

std::span<const double> DelayEdges() {
  // Round numbers, so that neither a fixed delay nor a maturity splits a bucket.
  static const std::vector<double> edges = [] {
    std::vector<double> seconds{0, 1, 2, 5, 10, 20, 30};
    for (const int minutes : {1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 90})
      seconds.push_back(60 * minutes);
    for (const int hours : {2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 21, 24, 30, 36, 42, 48, 60}) {
      seconds.push_back(3600 * hours);
    }
    for (int days = 3; days < 100 * 366;) {
      seconds.push_back(days * Seconds(kDay));
      days += days < 120 ? 1 : days < 1825 ? 5 : 73;
    }
    return seconds;
  }();
  return edges;
}

uint16_t DelayBucket(Duration delay) {
  const std::span<const double> edges = DelayEdges();
  return static_cast<uint16_t>(std::lower_bound(edges.begin(), edges.end() - 1, Seconds(delay)) -
                               edges.begin());
}

double PlaceInBucket(Duration delay) {
  const std::span<const double> edges = DelayEdges();
  const size_t k = DelayBucket(delay);
  return k == 0 ? 1 : std::min((Seconds(delay) - edges[k - 1]) / (edges[k] - edges[k - 1]), 1.0);
}

}  // namespace cutoffd
