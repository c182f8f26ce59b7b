#include "config/load.h"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "config/yaml.h"
#include "core/base/error.h"
#include "daemon/settings_file.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

std::string ErrorOf(const std::string& yaml) try {
  std::ignore = SettingsOf(yaml);
  return "no error";
} catch (const UsageError& error) {
  return error.what();
}

// The error for a monitor whose second line, the file's third, is `line`.
std::string MonitorError(const std::string& line) {
  const std::string error = ErrorOf("monitors:\n  - name: m\n    " + line + '\n');
  const std::string place = "test.yaml:3: monitors[0].";
  return error.starts_with(place) ? error.substr(place.size()) : "elsewhere: " + error;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(load_test)

BOOST_AUTO_TEST_CASE(the_reference_config_uses_every_key) {
  std::stringstream text;
  text << std::ifstream(CUTOFFD_SOURCE_DIR "/config/reference.yaml").rdbuf();
  const config::Node root = config::ParseYaml(text.str(), "reference.yaml");
  std::ignore = ReadSettings(root);
  BOOST_CHECK_GT(root.document->keys.size(), 50);
  for (const auto& [key, used] : root.document->keys) BOOST_CHECK_MESSAGE(used, key);
}

BOOST_AUTO_TEST_CASE(every_example_is_valid) {
  for (const auto& file :
       std::filesystem::directory_iterator(CUTOFFD_SOURCE_DIR "/config/examples")) {
    if (file.path().extension() != ".yaml") continue;
    BOOST_CHECK(!LoadSettings(file.path()).monitors.empty());
  }
}

BOOST_AUTO_TEST_CASE(an_unknown_key_names_its_line_and_the_nearest_key) {
  BOOST_CHECK_EQUAL(
      MonitorError("operating_points: {a: {treshold: 0.5}}"),
      "operating_points.a.treshold: unknown key 'treshold'; the nearest is 'threshold' "
      "(valid here: threshold, costs, cost_ratio, limits, approved_by, approved_for)");
}

BOOST_AUTO_TEST_CASE(a_repeated_key_names_both_lines) {
  BOOST_CHECK_EQUAL(MonitorError("name: n"), "name: repeated key 'name'; it is first on line 2");
}

BOOST_AUTO_TEST_CASE(a_bad_value_says_what_would_be_accepted) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"operating_points: {a: {threshold: 5}}",
       "operating_points.a.threshold: expected a number from 0 to 1, but found '5'"},
      {"operating_points: {a: {threshold: .nan}}",
       "operating_points.a.threshold: expected a number from 0 to 1, but found '.nan'"},
      {"operating_points: {a: {threshold: }}",
       "operating_points.a.threshold: expected a number from 0 to 1, but found nothing"},
      {"operating_points: {a: {}}",
       "operating_points.a: missing key 'threshold': the score from which events are flagged"},
      {"scores: {scale: odds}",
       "scores.scale: expected probability or logit or raw, but found 'odds'"},
      {"scores: {scale: raw, range: [9, 1]}",
       "scores.range[1]: expected a number from 9 up, but found '1'"},
      {"windows: {quality: [30]}",
       "windows.quality[0]: expected a duration such as 90s, 15m, 36h or 60d, of at most 100y, but "
       "found '30'"},
      {"windows: {traffic: [1s]}",
       "windows.traffic[0]: expected whole seconds, at least 7s, but found '1s'"},
      {"timezone: Mars/Olympus",
       "timezone: expected a time zone such as UTC or Europe/Berlin, but found 'Mars/Olympus'"},
      {"timezone: \"UTC",
       "timezone: the text has a line break or ends in a space; is a closing quote missing?"},
      {"segments: ['a..b']",
       "segments[0]: expected a field such as a.b[0].c, /a/b, kafka:key, kafka:timestamp or "
       "kafka:header:NAME, but found 'a..b'"}};
  for (const auto& [line, error] : cases) BOOST_CHECK_EQUAL(MonitorError(line), error);
}

BOOST_AUTO_TEST_CASE(settings_that_would_give_wrong_figures_together_are_refused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"labels: {sources: [{}]}", "missing key 'unlabeled'"},
      {"labels: {sources: [{}], unlabeled: negative, blocked: never}", "needs `maturity`"},
      {"labels: {sources: [{}], unlabeled: negative, maturity: 9d}", "needs `blocked`"},
      {"labels: {sources: [{}], unlabeled: unknown, maturity: 9d, horizon: 8d}",
       "shorter than `maturity`"},
      {"labels: {sources: [{positive: a, negative: A}], unlabeled: unknown}",
       "both positive and negative"},
      {"labels: {sources: [{}], unlabeled: unknown, blocked: {field: a}}", "expected one of"},
      {"operating_points: {a: {threshold: 0.9}, b: {threshold: 0.1}}", "mildest first"},
      {"operating_points: {a: {threshold: 0, cost_ratio: 9}, b: {threshold: 1, cost_ratio: 2}}",
       "only the first point has a `false_negative` cost"},
      {"operating_points: {a: {threshold: 0, costs: {false_positive: 1, false_negative: "
       "{per_amount: 1}}}}",
       "needs `scores.fields.amount`"}};
  for (const auto& [line, cause] : cases) {
    const std::string error = MonitorError(line);
    BOOST_CHECK_MESSAGE(error.find(cause) != std::string::npos && !error.starts_with("elsewhere"),
                        error);
  }
}

BOOST_AUTO_TEST_CASE(variables_are_expanded_as_text_and_never_shown) {
  setenv("CUTOFFD_TEST_SECRET", "a: [b # c", 1);
  BOOST_CHECK_EQUAL(
      SettingsOf("monitors: [{name: 'x${CUTOFFD_TEST_SECRET}$${y}'}]").monitors[0].spec.name,
      "xa: [b # c${y}");
  BOOST_CHECK_EQUAL(MonitorError("max_segment_values: ${CUTOFFD_TEST_SECRET}"),
                    "max_segment_values: expected a number from 1 to 10000, but found "
                    "'${CUTOFFD_TEST_SECRET}'");
  BOOST_CHECK_EQUAL(MonitorError("timezone: ${CUTOFFD_TEST_UNSET}"),
                    "timezone: the environment variable CUTOFFD_TEST_UNSET is not set");
}

BOOST_AUTO_TEST_CASE(aliases_and_merge_keys_work_within_limits) {
  const Settings settings =
      SettingsOf("monitors:\n  - &base {name: a, segments: [x]}\n  - {<<: *base, name: b}\n");
  BOOST_CHECK_EQUAL(settings.monitors[1].spec.name, "b");
  BOOST_CHECK_EQUAL(settings.monitors[1].spec.segment_fields.at(0), "x");

  std::string doubling = "a0: &a0 [x, x]\n";
  for (int n = 1; n < 30; ++n) doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", n, n - 1);
  BOOST_CHECK_NE(ErrorOf(doubling).find("more than 100000 values"), std::string::npos);
  BOOST_CHECK_NE(ErrorOf("a: &a [*a]").find("nested more than 32 deep"), std::string::npos);
  BOOST_CHECK_EQUAL(ErrorOf("monitors: [{name: a}]\n---\nhttp: {}\n"),
                    "test.yaml:3: a second YAML document starts here; the config must be one");
}

BOOST_AUTO_TEST_CASE(the_horizon_defaults_to_thirty_days_past_maturity) {
  const auto horizon = [](const std::string& more) {
    return SettingsOf("monitors: [{name: m, labels: {sources: [{}], unlabeled: unknown" + more +
                      "}}]")
        .monitors[0]
        .spec.horizon;
  };
  BOOST_CHECK(horizon("") == 30 * kDay);
  BOOST_CHECK(horizon(", maturity: 8w4d") == 90 * kDay);
}

BOOST_AUTO_TEST_CASE(http_listens_on_loopback_unless_told_otherwise) {
  BOOST_CHECK_EQUAL(SettingsOf("monitors: [{name: m}]").listen.host, "127.0.0.1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
