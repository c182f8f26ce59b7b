#include "daemon/setup/guess.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <functional>

#include "core/base/comparable.h"
#include "core/base/timestamp.h"
#include "daemon/files/number_spelling.h"

namespace cutoffd {
namespace {

using Column = RecordSample::Column;
using Words = std::initializer_list<std::string_view>;

constexpr size_t kMostSegments = 3;
constexpr size_t kMostSegmentValues = 50;
constexpr size_t kMostLabelValues = 8;

// The last key's words, as in " risk score " for riskScore.
std::string WordsOf(const Column& column) {
  std::string words = " ";
  char last = ' ';
  for (const char c : column.path.steps.empty() ? "key" : column.path.steps.back()) {
    if (absl::ascii_isupper(c) && absl::ascii_islower(last)) words += ' ';
    words += absl::ascii_isalnum(last = c) ? absl::ascii_tolower(c) : ' ';
  }
  return words + ' ';
}

// Higher for an earlier word, and for a name that is nothing else. 0 for none.
double NameMerit(const Column& column, Words wanted) {
  const std::string words = WordsOf(column);
  double merit = 1;
  for (const std::string_view word : wanted) {
    const std::string spaced = ' ' + std::string(word) + ' ';
    if (words.find(spaced) != std::string::npos) return words == spaced ? 2 * merit : merit;
    merit *= 0.95;
  }
  return 0;
}

std::set<std::string> Distinct(const Column& column) {
  std::set<std::string> values(column.values.begin(), column.values.end());
  values.erase("");
  return values;
}

double Filled(const Column& column) {
  return static_cast<double>(
      std::ranges::count_if(column.values, std::not_fn(&std::string::empty)));
}

bool Mostly(const Column& column, const auto& holds) {
  return static_cast<double>(std::ranges::count_if(column.values, holds)) > 0.8 * Filled(column);
}

bool IsNumeric(const Column& column) {
  return Mostly(column, [](const std::string& v) { return NumberIn(v).has_value(); });
}

bool IsTime(const Column& column) {
  return Mostly(column, [](const std::string& v) {
    const bool is_date = !NumberIn(v) && v.size() >= 8 && v.size() < 36 &&
                         std::ranges::count_if(v, absl::ascii_isdigit) >= 5 &&
                         v.find_first_of("/.: ") != std::string::npos;
    return is_date || ParseTimestamp(v, absl::UTCTimeZone()) > Time(std::chrono::years(30));
  });
}

// Takes the column of most merit, if any has some, out of those left.
GuessedColumn Take(std::vector<GuessedColumn>& left,
                   const std::function<double(const Column&)>& merit) {
  const auto best =
      std::ranges::max_element(left, {}, [&](GuessedColumn column) { return merit(*column); });
  if (best == left.end() || merit(**best) <= 0) return nullptr;
  const GuessedColumn taken = *best;
  left.erase(best);
  return taken;
}

std::vector<GuessedColumn> ColumnsOf(const RecordSample& sample) {
  std::vector<GuessedColumn> columns;
  for (const Column& column : sample.columns) {
    if (Filled(column) > 0) columns.push_back(&column);
  }
  return columns;
}

double TimeMerit(const Column& column) {
  const double name =
      NameMerit(column, {"timestamp", "scored", "time", "ts", "at", "created", "date"});
  return IsTime(column) && (name > 0 || !IsNumeric(column)) ? 1 + name
         : IsNumeric(column) && name >= 1.9                 ? 0.1
                                                            : 0;
}

double IdMerit(const Column& column) {
  const double unique = static_cast<double>(Distinct(column).size()) / Filled(column);
  const double subject =
      NameMerit(column, {"transaction", "txn", "tx", "payment", "charge", "order"});
  return unique < 0.4 ? 0
                      : unique * (NameMerit(column, {"id", "uuid", "key", "ref", "reference"}) +
                                  subject / 2);
}

double LabelMerit(const Column& column) {
  return NameMerit(column,
                   {"label", "fraud", "verdict", "outcome", "class", "target", "y", "chargeback"});
}

}  // namespace

ScoreGuess GuessScores(const RecordSample& sample) {
  std::vector<GuessedColumn> left = ColumnsOf(sample);
  const auto number_named = [&](Words words) {
    return Take(left, [&](const Column& c) {
      return IsNumeric(c) ? NameMerit(c, words) * (Distinct(c).size() > 2 ? 1 : 0.1) : 0;
    });
  };
  ScoreGuess guess{.score = number_named({"score", "probability", "proba", "prob", "risk",
                                          "prediction", "pred", "p"})};
  guess.timestamp = Take(left, TimeMerit);
  guess.id = Take(left, IdMerit);
  guess.amount = number_named({"amount", "amt", "price", "total"});
  guess.weight = number_named({"weight"});
  guess.version =
      Take(left, [](const Column& c) { return NameMerit(c, {"model version", "version"}); });
  for (const GuessedColumn column : left) {
    const size_t values = Distinct(*column).size();
    const bool grouping = values > 1 && values <= kMostSegmentValues &&
                          4.0 * static_cast<double>(values) <= Filled(*column);
    if (grouping && !IsNumeric(*column) && !IsTime(*column) && LabelMerit(*column) == 0 &&
        guess.segments.size() < kMostSegments) {
      guess.segments.push_back(column);
    }
  }
  for (const std::string& value :
       guess.score != nullptr ? guess.score->values : std::vector<std::string>()) {
    if (const std::optional<double> score = NumberIn(value)) guess.scores.push_back(*score);
  }
  std::ranges::sort(guess.scores);
  return guess;
}

LabelGuess GuessLabels(const RecordSample& sample, const ScoreGuess& scores) {
  std::vector<GuessedColumn> left = ColumnsOf(sample);
  const bool shared = std::erase(left, scores.score) > 0;
  const std::set<std::string> ids = Distinct(*scores.id);
  // The field that holds the scores' ids is the one, whatever its name.
  LabelGuess guess{
      .id = Take(left, [&](const Column& c) {
        const auto known =
            std::ranges::count_if(c.values, [&](const std::string& v) { return ids.contains(v); });
        const double overlap = Distinct(c).size() > 2 ? static_cast<double>(known) / Filled(c) : 0;
        const double foreign =
            NameMerit(c, {"transaction", "txn", "payment", "charge", "order"}) > 0 ? 2 : 0;
        return (overlap > 0 ? 10 + overlap : 0) + IdMerit(c) + (IdMerit(c) > 0 ? foreign : 0);
      })};
  guess.label = Take(left, [](const Column& c) {
    return Distinct(c).size() <= kMostLabelValues ? LabelMerit(c) : 0;
  });
  guess.timestamp = Take(left, [&](const Column& c) {
    return TimeMerit(c) * (shared && NameMerit(c, {"label", "labeled", "reported"}) > 0 ? 5 : 1);
  });
  for (const std::string& text :
       guess.label != nullptr ? Distinct(*guess.label) : std::set<std::string>()) {
    const std::string value = Comparable(text);
    const auto among = [&](Words words) { return std::ranges::count(words, value) > 0; };
    if (among({"1", "true", "yes", "y", "fraud", "fraudulent", "chargeback", "bad", "positive"})) {
      guess.positive.insert(value);
    } else {
      (among({"0", "false", "no", "n", "legit", "legitimate", "genuine", "ok", "good", "not_fraud",
              "negative"})
           ? guess.negative
           : guess.unclear)
          .insert(value);
    }
  }
  return guess;
}

}  // namespace cutoffd
