#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <iostream>

#include "config/load.h"
#include "config/yaml.h"
#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/kafka/client.h"
#include "daemon/setup/draft.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

// A ${NAME} in an option goes into the config as it is, so that no secret need.
std::string Expandable(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"'", "''"}}) + "'";
}

std::string KafkaSection(const InitOptions& options) {
  std::string text = fmt::format("kafka:\n  brokers: [{}]\n", Expandable(options.brokers));
  if (!options.properties.empty()) text += "  properties:\n";
  for (const std::string& property : options.properties) {
    const size_t equals = property.find('=');
    if (equals == std::string::npos) throw UsageError("-X: expected NAME=VALUE");
    const std::string name = property.substr(0, equals);
    if (kafka::IsSecret(name) && !property.substr(equals + 1).starts_with("${")) {
      throw UsageError(
          fmt::format("-X {0}: put the secret in the environment, and give -X '{0}=${{NAME}}', so "
                      "that it is not printed",
                      name));
    }
    text += fmt::format("    {}: {}\n", YamlText(name), Expandable(property.substr(equals + 1)));
  }
  if (!options.oauth_token_file.empty())
    text += fmt::format("  oauth_token_file: {}\n", Expandable(options.oauth_token_file));
  if (options.registry.find('@') != std::string::npos &&
      options.registry.find("${") == std::string::npos) {
    throw UsageError(
        "--schema-registry: put the password in the environment, and write ${NAME} in its place, "
        "so that it is not printed");
  }
  if (!options.registry.empty())
    text += fmt::format("  schema_registry: {{url: {}}}\n", Expandable(options.registry));
  return text + "state: {dir: ./state}                       # Put it on a disk that lasts.\n";
}

// No default is safe for these.
void Ask(std::string& answer, std::string_view option, std::string_view question) {
  if (!answer.empty()) return;
  if (isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr, "{}\n> ", question);
    std::cin >> answer;
  }
  if (answer.empty()) throw UsageError(fmt::format("{} Answer with {}.", question, option));
}

Answers AskUser(const InitOptions& options) {
  Answers answers{options.unlabeled, options.maturity, options.blocked};
  Ask(answers.unlabeled, "--unlabeled",
      "What is an event that never gets a label? `negative` if only fraud is reported, so that "
      "silence means legitimate; otherwise `unknown`.");
  if (Comparable(answers.unlabeled) != "negative") return answers;
  Ask(answers.maturity, "--maturity", "How long until silence means legitimate, as in 60d?");
  Ask(answers.blocked, "--blocked",
      "Which events are declined, and so can never be reported? `never`, a score from which they "
      "are, or FIELD=VALUE.");
  return answers;
}

void Require(GuessedColumn column, std::string_view part, const std::string& where,
             const RecordSample& sample) {
  if (column != nullptr) return;
  std::vector<std::string> names;
  for (const RecordSample::Column& own : sample.columns) names.push_back(Printable(own.path.text));
  throw UsageError(fmt::format(
      "no field of {} looks like {}; start from config/reference.yaml. Its fields are {}", where,
      part, fmt::join(names, ", ")));
}

}  // namespace

void InitCommand(const InitOptions& options) {
  const std::string kafka = options.brokers.empty() ? "" : KafkaSection(options);
  const auto settings_of = [&](const std::string& monitors) {
    return ReadSettings(config::ParseYaml(kafka + monitors, "the drafted config"));
  };
  const std::optional<KafkaSettings> cluster =
      settings_of("monitors: [{name: m, scores: {topic: t}}]").kafka;
  if (cluster) kafka::WarnOfKnownFaults(*cluster);
  const auto sample_of = [&](const std::string& name) {
    return cluster ? SampleTopic(*cluster, name, options.sample) : SampleFile(name, options.sample);
  };

  const RecordSample sample = sample_of(options.scores);
  const ScoreGuess scores = GuessScores(sample);
  Require(scores.score, "a score", options.scores, sample);
  Require(scores.id, "an id", options.scores, sample);
  if (!cluster) Require(scores.timestamp, "a time", options.scores, sample);
  std::deque<RecordSample> others;
  std::vector<DraftSource> sources;
  for (const std::string& name : options.labels) {
    const RecordSample& own =
        name == options.scores ? sample : others.emplace_back(sample_of(name));
    sources.push_back({&own, GuessLabels(own, scores)});
    Require(sources.back().guess.id, "an id", name, own);
  }
  if (const LabelGuess beside = GuessLabels(sample, scores);
      sources.empty() && beside.label != nullptr)
    sources.push_back({&sample, beside});

  const std::string monitors =
      DraftMonitor(sample, scores, sources, sources.empty() ? Answers() : AskUser(options));
  std::ignore = settings_of(monitors);
  PrintResult(
      "# Drafted from a sample. Check each GUESS; config/reference.yaml has every setting.\n" +
      kafka + monitors);
}

}  // namespace cutoffd
