#include "core/model/bins.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <string>
#include <tuple>

namespace cutoffd {
namespace {

constexpr int kDecades = 15;

// The double that a user's decimal parses to. Arithmetic such as 1 - 0.07 can miss it by a bit,
// which would put a score equal to a threshold on the wrong side of it.
double Decimal(int64_t mantissa, int exponent) {
  const std::string text = std::to_string(mantissa) + 'e' + std::to_string(exponent);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

constexpr unsigned kPrefixBits = 16;

// The top bits of a double, changed so that they rise with its value.
size_t Prefix(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  return (value < 0 ? ~bits : bits | uint64_t{1} << 63U) >> (64 - kPrefixBits);
}

int Digits(int mantissa) {
  if (mantissa % 100 == 0) return 1;
  return mantissa % 10 == 0 ? 2 : 3;
}

}  // namespace

struct Bins::Edge {
  double value;
  int digits;
};

std::string_view Name(Scale scale) {
  constexpr std::array<std::string_view, 3> kNames = {"probability", "logit", "raw"};
  return kNames.at(static_cast<size_t>(scale));
}

std::vector<Bins::Edge> Bins::ProbabilityEdges() {
  std::vector<Edge> edges{{0, 1}, {0.5, 1}, {1, 1}};
  int64_t one = 1000;  // In units of 10^exponent.
  for (int exponent = -3; exponent > -3 - kDecades; --exponent, one *= 10) {
    for (int mantissa = 100; mantissa < 1000 && mantissa < one / 2; ++mantissa) {
      edges.push_back({Decimal(mantissa, exponent), Digits(mantissa)});
      edges.push_back({Decimal(one - mantissa, exponent), Digits(mantissa)});
    }
  }
  return edges;
}

std::vector<Bins::Edge> Bins::SignedEdges() {
  std::vector<Edge> edges{{std::numeric_limits<double>::lowest(), 1}, {0, 1}};
  for (int exponent = -kDecades - 2; exponent < kDecades - 2; ++exponent) {
    for (int mantissa = 100; mantissa < 1000; ++mantissa) {
      const double magnitude = Decimal(mantissa, exponent);
      edges.push_back({magnitude, Digits(mantissa)});
      edges.push_back({-magnitude, Digits(mantissa)});
    }
  }
  return edges;
}

Bins::Bins(std::vector<Edge> edges) {
  std::ranges::stable_sort(edges, {}, [](const Edge& e) { return std::tuple(e.value, e.digits); });
  for (const Edge& edge : edges) {
    // Next to 1, several decimals round to one double.
    if (!edges_.empty() && edge.value == edges_.back()) continue;
    const auto bin = static_cast<Bin>(edges_.size());
    edges_.push_back(edge.value);
    two_digits_.push_back(edge.digits <= 2 ? bin : two_digits_.back());
    two_digit_places_.push_back(
        bin == 0 ? 0 : static_cast<Bin>(two_digit_places_.back() + (edge.digits <= 2 ? 1 : 0)));
    one_digit_.push_back(edge.digits == 1 ? bin : one_digit_.back());
  }
  size_t below = 0;  // Edges with a lower prefix.
  for (size_t prefix = 0; prefix <= 1U << kPrefixBits; ++prefix) {
    while (below < edges_.size() && Prefix(edges_[below]) < prefix) ++below;
    first_by_prefix_.push_back(static_cast<Bin>(std::max<size_t>(below, 1) - 1));
  }
}

const Bins& Bins::For(Scale scale) {
  if (scale == Scale::kProbability) {
    static const Bins probability(ProbabilityEdges());
    return probability;
  }
  static const Bins signed_scores(SignedEdges());
  return signed_scores;
}

double Bins::UpperEdge(Bin bin, bool three_digits) const {
  size_t next = bin + 1U;
  while (!three_digits && next < edges_.size() && two_digits_[next] == bin) ++next;
  return edges_[std::min(next, edges_.size() - 1)];
}

Bin Bins::Of(double score) const {
  const size_t prefix = Prefix(score + 0.0);
  size_t first = first_by_prefix_[prefix];
  // Compiles to conditional moves; std::upper_bound mispredicts half of its branches here.
  for (size_t count = first_by_prefix_[prefix + 1] - first + 1; count > 1; count -= count / 2) {
    first += edges_[first + count / 2] <= score ? count / 2 : 0;
  }
  return static_cast<Bin>(first);
}

}  // namespace cutoffd
