#pragma once

#include <string>
#include <vector>

#include "core/model/lineups.h"
#include "core/model/spec.h"
#include "core/series/coverage.h"
#include "core/stats/cuts.h"

namespace cutoffd {

// By how much clusters, such as the payments of one card, multiply the variance of each class's
// counts. Read multiplies Mass::square by them, so that every test and interval allows for them.
struct DesignEffects {
  double positives = 1;
  double negatives = 1;

  bool operator==(const DesignEffects&) const = default;
};

// The same events, with the variance of their count multiplied by `effect`.
[[nodiscard]] inline Mass Clustered(Mass mass, double effect) {
  mass.square *= effect;
  return mass;
}

// A copy of one segment's quality cells over a span. It is quick to take, and any thread can read
// it.
struct Excerpt {
  Span span;
  double days = 0;  // Of the span, in which the segment ran and had traffic.
  bool three_digits = false;
  bool labels_unhealthy = false;  // For the taker to set, so that no threshold is recommended.
  std::string cells;              // A packed histogram.
  Lineups lineups;
  DesignEffects effects;
};

struct Reading {
  Coverage coverage;
  Evidence evidence;
  std::vector<Mass> unlabeled;  // For each step: its events that wait for a label to be counted.
  DesignEffects effects;        // That the evidence has, and `unlabeled` has not.
};

[[nodiscard]] Reading Read(const Excerpt& excerpt, const MonitorSpec& spec);

}  // namespace cutoffd
