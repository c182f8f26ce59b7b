#pragma once

#include <span>
#include <string>

#include "daemon/setup/guess.h"

namespace cutoffd {

// What only the user can say, as they typed it.
struct Answers {
  std::string unlabeled;
  std::string maturity;
  std::string blocked;  // never, a score, or FIELD=VALUE.
};

struct DraftSource {
  const RecordSample* sample = nullptr;
  LabelGuess guess;
};

// A plain or quoted YAML scalar that stays that very text.
[[nodiscard]] std::string YamlText(const std::string& text);

// The `monitors` section of a config, with a comment on each guess.
[[nodiscard]] std::string DraftMonitor(const RecordSample& sample, const ScoreGuess& scores,
                                       std::span<const DraftSource> sources,
                                       const Answers& answers);

}  // namespace cutoffd
