#include "daemon/setup/draft.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/base/comparable.h"
#include "core/base/number.h"
#include "daemon/text/json_writer.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

std::string Line(int indent, std::string_view setting, std::string_view comment = "") {
  const std::string text = std::string(indent, ' ') + std::string(setting);
  return comment.empty() ? text + '\n' : fmt::format("{:<43} # {}\n", text, comment);
}

std::string List(const auto& texts) {
  std::vector<std::string> items;
  for (const std::string& text : texts) items.push_back(YamlText(text));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string Field(int indent, std::string_view key, GuessedColumn column) {
  if (column == nullptr) return "";
  const std::string& example = *std::ranges::find_if_not(column->values, &std::string::empty);
  return Line(indent, fmt::format("{}: {}", key, YamlText(column->path.text)),
              fmt::format("GUESS, as in '{}'", Printable(example.substr(0, 40))));
}

std::string Origin(int indent, const RecordSample& sample) {
  if (sample.topic.empty()) return "";
  return Line(indent, "topic: " + YamlText(sample.topic)) +
         Line(indent, fmt::format("format: {}", Name(sample.encoding.format)));
}

std::string SourceYaml(const DraftSource& source, size_t place) {
  const LabelGuess& guess = source.guess;
  std::string text = Line(8, fmt::format("- name: {}", source.sample->topic.empty() || place > 0
                                                           ? fmt::format("labels{}", place + 1)
                                                           : "labels")) +
                     Origin(10, *source.sample) + Line(10, "fields:") + Field(12, "id", guess.id) +
                     Field(12, "timestamp", guess.timestamp) + Field(12, "label", guess.label);
  if (guess.label == nullptr)
    return text + Line(10, "every_record: positive",
                       "GUESS: no field looks like a label. Add `where` if only some are fraud.");
  if (!guess.positive.empty()) text += Line(10, "positive: " + List(guess.positive), "GUESS");
  if (!guess.negative.empty()) text += Line(10, "negative: " + List(guess.negative), "GUESS");
  if (!guess.unclear.empty())
    text += Line(10, "# TO DO: these are rejected until `positive` or `negative` lists them: " +
                         List(guess.unclear));
  return text;
}

std::string Blocked(const std::string& answer) {
  if (ParseNumber(answer)) return fmt::format("{{at_or_above: {}}}", answer);
  const size_t equals = answer.find('=');
  if (equals == std::string::npos) return YamlText(answer);
  return fmt::format("{{field: {}, values: [{}]}}", YamlText(answer.substr(0, equals)),
                     YamlText(answer.substr(equals + 1)));
}

std::string ScaleLines(std::span<const double> scores) {
  const std::string seen =
      fmt::format("the sample runs from {:g} to {:g}", scores.front(), scores.back());
  const auto usual = std::ranges::upper_bound(scores, -1.0);
  const bool has_none = scores.front() == -1 && usual != scores.end() && *usual >= 0;
  const bool probability = (has_none || scores.front() >= 0) && scores.back() <= 1;
  return Line(6, probability ? "scale: probability" : "scale: raw",
              "GUESS: " + seen + ". It cannot change later.") +
         (has_none && !probability
              ? Line(6, "range: [0, 1e9]", "GUESS: -1 means that there is no score.")
              : "");
}

}  // namespace

std::string YamlText(const std::string& text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
  };
  if (std::ranges::all_of(text, plain) && !text.empty() && absl::ascii_isalnum(text[0]) &&
      Comparable(text) != "null")
    return text;
  JsonWriter json;
  json.Value(absl::StrReplaceAll(text, {{"${", "$${"}}));
  const std::string line = json.Finish();
  return line.substr(0, line.size() - 1);
}

std::string DraftMonitor(const RecordSample& sample, const ScoreGuess& scores,
                         std::span<const DraftSource> sources, const Answers& answers) {
  std::string text =
      "monitors:\n" +
      Line(2, "- name: " + YamlText(sample.topic.empty() ? "model" : sample.topic.substr(0, 128)),
           "Its state and metrics go by this.") +
      Line(4, "scores:") + Origin(6, sample) + Line(6, "fields:") + Field(8, "id", scores.id) +
      Field(8, "timestamp", scores.timestamp) + Field(8, "score", scores.score) +
      Field(8, "amount", scores.amount) + Field(8, "version", scores.version);
  if (scores.weight != nullptr)
    text += Line(8, "# weight: " + YamlText(scores.weight->path.text),
                 "Only if it is how many events this one stands for.");
  text += ScaleLines(scores.scores);
  if (!sources.empty()) {
    text += Line(4, "labels:") +
            Line(6, "sources:", sources.size() > 1 ? "A later one outranks an earlier one." : "");
    for (size_t place = 0; place < sources.size(); ++place)
      text += SourceYaml(sources[place], place);
    text += Line(6, "unlabeled: " + YamlText(answers.unlabeled));
    if (!answers.maturity.empty()) text += Line(6, "maturity: " + YamlText(answers.maturity));
    if (!answers.blocked.empty()) text += Line(6, "blocked: " + Blocked(answers.blocked));
  }
  text +=
      Line(4, "operating_points:") + Line(6, "review:") +
      Line(8, fmt::format("threshold: {:.3g}", scores.scores[scores.scores.size() * 95 / 100]),
           "GUESS: it flags about 5%. Put in the one that you run.") +
      Line(8, "# cost_ratio: 19", "A missed fraud costs this many false alarms. Advice needs it.");
  std::vector<std::string> segments;
  for (const GuessedColumn column : scores.segments) {
    if (column->path.text.find('=') == std::string::npos) segments.push_back(column->path.text);
  }
  return text + (segments.empty()
                     ? ""
                     : Line(4, "segments: " + List(segments), "GUESS: these have few values."));
}

}  // namespace cutoffd
