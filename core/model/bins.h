#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cutoffd {

enum class Scale : uint8_t { kProbability, kLogit, kRaw };

[[nodiscard]] std::string_view Name(Scale scale);

// Bins are numbered in order of score. The numbers are stored, so the edges must never change.
using Bin = uint16_t;

// Score bins whose edges are the decimal numbers with three significant digits: of min(p, 1 - p)
// down to 1e-15 for probabilities, and of the score, from 1e-15 to 1e15 on both sides of zero, for
// the other scales. A bin holds its lower edge, so a round threshold splits no bin.
class Bins {
 public:
  [[nodiscard]] static const Bins& For(Scale scale);

  // `score` must be finite and, as a probability, within [0, 1].
  [[nodiscard]] Bin Of(double score) const;
  [[nodiscard]] double LowerEdge(Bin bin) const { return edges_[bin]; }
  // The first bin of the wider one that holds `bin`, where edges have two digits, or one.
  [[nodiscard]] Bin TwoDigits(Bin bin) const { return two_digits_[bin]; }
  [[nodiscard]] Bin OneDigit(Bin bin) const { return one_digit_[bin]; }
  // The number of that two-digit bin among those alone.
  [[nodiscard]] size_t TwoDigitPlace(Bin bin) const { return two_digit_places_[bin]; }
  [[nodiscard]] size_t TwoDigitCount() const { return two_digit_places_.back() + 1U; }
  // The next edge above that of `bin`, among those with three digits or two. The top bin has its
  // own.
  [[nodiscard]] double UpperEdge(Bin bin, bool three_digits) const;
  [[nodiscard]] size_t Count() const { return edges_.size(); }

 private:
  struct Edge;
  explicit Bins(std::vector<Edge> edges);
  static std::vector<Edge> ProbabilityEdges();
  static std::vector<Edge> SignedEdges();

  std::vector<double> edges_;
  std::vector<Bin> first_by_prefix_;  // For each value of a double's top bits, its lowest bin.
  std::vector<Bin> two_digits_;
  std::vector<Bin> two_digit_places_;
  std::vector<Bin> one_digit_;
};

}  // namespace cutoffd
