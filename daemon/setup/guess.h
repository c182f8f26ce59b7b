#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/setup/sample.h"

// Which of a sample's columns plays which part, by its name and its values.
namespace cutoffd {

using GuessedColumn = const RecordSample::Column*;  // Null if none fits.

struct ScoreGuess {
  GuessedColumn id = nullptr;
  GuessedColumn timestamp = nullptr;
  GuessedColumn score = nullptr;
  GuessedColumn amount = nullptr;
  GuessedColumn version = nullptr;
  GuessedColumn weight = nullptr;
  std::vector<GuessedColumn> segments;
  std::vector<double> scores;  // Ascending.
};

struct LabelGuess {
  GuessedColumn id = nullptr;
  GuessedColumn timestamp = nullptr;
  GuessedColumn label = nullptr;
  std::set<std::string> positive;  // These three are Comparable.
  std::set<std::string> negative;
  std::set<std::string> unclear;
};

[[nodiscard]] ScoreGuess GuessScores(const RecordSample& sample);
// `sample` may be the one that the scores are in.
[[nodiscard]] LabelGuess GuessLabels(const RecordSample& sample, const ScoreGuess& scores);

}  // namespace cutoffd
