#include "daemon/commands/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <memory>

#include "core/base/error.h"
#include "daemon/commands/commands.h"
#include "daemon/log.h"

namespace cutoffd {
namespace {

// Adds a subcommand, and gives the options that it will be run with.
template <typename Options>
auto AddCommand(CLI::App& app, const char* name, const char* summary, void (*run)(const Options&)) {
  auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, summary)->callback([=] { run(*options); });
  return std::pair<CLI::App&, Options&>(*command, *options);
}

void AddConfig(CLI::App& command, std::string& config) {
  command.add_option("-c,--config", config, "The YAML config")->required()->type_name("FILE");
}

void AddPictures(CLI::App& command, PictureOptions& options) {
  command.add_option("--html", options.html, "Also write an interactive report that stands alone")
      ->type_name("FILE");
  command.add_option("--svg", options.svg, "Also write ROC, precision-recall and cost plots")
      ->type_name("DIR");
}

void AddDaemonCommands(CLI::App& app) {
  auto [run, run_config] = AddCommand(app, "run", "Run the daemon. SIGHUP reloads.", RunCommand);
  AddConfig(run, run_config);
  auto [demo, listen] = AddCommand(
      app, "demo", "Run the daemon on an embedded broker with simulated traffic", DemoCommand);
  demo.add_option("--listen", listen, "Where to serve HTTP [127.0.0.1:19707]")->type_name("ADDR");
  auto [check, o] =
      AddCommand(app, "check", "Validate a config, and try it on the topics", CheckCommand);
  AddConfig(check, o.config);
  check.add_option("--sample", o.sample, "Decode and join the newest N records of each topic")
      ->type_name("N")
      ->check(CLI::Range(1, 10'000'000));
}

void AddCopy(CLI::App& app, const char* name, const char* summary, void (*run)(const CopyOptions&),
             const char* option, const char* help) {
  auto [command, o] = AddCommand(app, name, summary, run);
  command.add_option(option, o.copy, help)->required()->type_name("DIR");
  auto* config = command.add_option("-c,--config", o.config, "The YAML config, for its state.dir")
                     ->type_name("FILE");
  command.add_option("--state-dir", o.state_dir, "Or that folder itself")
      ->type_name("DIR")
      ->excludes(config);
}

void AddInit(CLI::App& app) {
  auto [command, o] = AddCommand(
      app, "init", "Sample topics or files, and print a config to start from", InitCommand);
  command.add_option("scores,--scores", o.scores, "A file or, with --brokers, a topic")
      ->required()
      ->type_name("NAME");
  command.add_option("--labels", o.labels, "Likewise, once for each source [the scores' own]")
      ->type_name("NAME")
      ->allow_extra_args(false);
  auto* brokers =
      command.add_option("--brokers", o.brokers, "Where Kafka is")->type_name("HOST:PORT");
  command.add_option("-X", o.properties, "For librdkafka; write a secret as '${VARIABLE}'")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->needs(brokers);
  command.add_option("--oauth-token-file", o.oauth_token_file, "For OAUTHBEARER")
      ->type_name("FILE")
      ->needs(brokers);
  command.add_option("--schema-registry", o.registry, "For Avro and Protobuf")
      ->type_name("URL")
      ->needs(brokers);
  command.add_option("--unlabeled", o.unlabeled, "What an event with no label is [ask]")
      ->type_name("negative|unknown");
  command.add_option("--maturity", o.maturity, "How long labels take [ask, if negative]")
      ->type_name("DURATION");
  command.add_option("--blocked", o.blocked, "What is declined [ask, if negative]")
      ->type_name("never|SCORE|FIELD=VALUE");
  command.add_option("--sample", o.sample, "How many records of each to read [2000]")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000));
}

void AddReplay(CLI::App& app) {
  auto [command, o] = AddCommand(
      app, "replay", "Run the daemon's engine over files, to back-test or backfill", ReplayCommand);
  AddConfig(command, o.config);
  command.add_option("--scores", o.scores, "CSV or JSON Lines, plain or gzip; - is standard input")
      ->required()
      ->type_name("FILE");
  command
      .add_option("--labels", o.labels,
                  "Once for each label source, in the config's order [the scores' file]")
      ->type_name("FILE");
  command.add_option("--monitor", o.monitor, "Needed if the config has several")->type_name("NAME");
  command.add_option("--now", o.now, "Leave out later events [the newest event]")
      ->type_name("TIME");
  command.add_option("--state-dir", o.state_dir, "An empty folder, for `run` to continue from")
      ->type_name("DIR");
  command.add_flag("--json", o.json, "Print the whole report as JSON");
  AddPictures(command, o.pictures);
}

void AddEvaluate(CLI::App& app) {
  auto [command, o] = AddCommand(
      app, "evaluate", "Give exact figures and thresholds for one labeled file", EvaluateCommand);
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type);
  };
  add("file", o.file, "FILE", "CSV or JSON Lines, plain or gzip; - is standard input")->required();
  add("--score", o.score, "COLUMN", "[score]");
  add("--label", o.label, "COLUMN", "[label]");
  add("--weight", o.weight, "COLUMN", "How many events a row stands for");
  add("--amount", o.amount, "COLUMN", "For recall and costs by amount");
  add("--positive", o.positive, "VALUE", "The positive label, unless labels are 0/1 or true/false");
  add("--scale", o.scale, "SCALE", "probability, logit or raw [probability]");
  add("--threshold", o.threshold, "SCORE", "Today's threshold [0.5]");
  add("--cost-fp", o.cost_fp, "COST", "Of flagging a negative [1]");
  add("--cost-tp", o.cost_tp, "COST", "Of flagging a positive [0]");
  add("--cost-fn", o.cost_fn, "COST", "Of missing a positive [1, or 0 with the next]");
  add("--cost-fn-per-amount", o.cost_fn_per_amount, "FACTOR",
      "A miss also costs this times its amount");
  add("--min-recall", o.min_recall, "SHARE", "A limit on the recommended threshold");
  add("--min-precision", o.min_precision, "SHARE", "Likewise");
  add("--max-fpr", o.max_fpr, "SHARE", "Likewise");
  add("--max-flagged", o.max_flagged, "ROWS", "Likewise; below 1, a share of the file");
  add("--test", o.test, "FILE", "Measure the saving on this file [cross-fit]");
  command.add_option("--steps", o.steps, "Add the curve at N evenly spaced thresholds")
      ->type_name("N")
      ->check(CLI::Range(2, 1'000'001));
  command.add_flag("--curve", o.curve, "Add the curve at every distinct score");
  command.add_flag("--json", o.json, "Print JSON");
  AddPictures(command, o.pictures);
}

void AddHabits(CLI::App& command, SimulateOptions& o) {
  command.option_defaults()->group("Habits of real traffic");
  const auto text = [&](const char* name, const char* type, std::string& value, const char* help) {
    return command.add_option(name, value, help)->type_name(type);
  };
  Habits& habits = o.model.habits;
  text("--frauds-per-card", "N", o.frauds_per_card, "A stolen card pays this often, on average");
  text("--basket-size", "N", o.basket_size,
       "Events come this many at once, on average, and score alike");
  command
      .add_flag("--weekday-reviews", habits.weekday_reviews,
                "Reviewers work Monday to Friday, 9 to 17")
      ->needs("--reviewed");
  auto* office = command
                     .add_flag("--office-hours", habits.office_hours,
                               "Traffic comes Monday to Friday, 9 to 17")
                     ->excludes("--steady");
  text("--after-hours", "SHARE", o.after_hours,
       "The rate at other times, over that in office hours")
      ->needs(office);
  text("--nightly-batch", "DURATION", o.nightly_batch,
       "Score each day in one run after 03:00, a median of this late");
  text("--pay-days", "SHARE", o.pay_days,
       "This much more honest traffic on the 1st, 15th and last day");
  command
      .add_option("--billing", habits.billed_customers,
                  "A merchant bills this many safe customers on the 5th and 20th")
      ->type_name("N")
      ->check(CLI::Range(0, 1'000'000));
  text("--day-swing", "DEVIATION", o.day_swing,
       "Of the logarithms of each day's volume, fraud rate and separation");
  text("--card-testing", "DURATION", o.card_testing,
       "The mean time between bursts of 60 frauds in 10 minutes");
  text("--timezone", "ZONE", o.model.timezone, "Of those days and hours");
}

void AddSimulate(CLI::App& app) {
  auto [command, o] = AddCommand(
      app, "simulate", "Write seeded synthetic traffic to files or Kafka", SimulateCommand);
  command.option_defaults()->always_capture_default();
  auto* brokers =
      command.add_option("--brokers", o.brokers, "Write to Kafka")->type_name("HOST:PORT");
  command.add_option("--scores", o.scores, "JSON Lines, or CSV if named .csv; .gz compresses [-]")
      ->type_name("FILE")
      ->excludes(brokers);
  command.add_option("--labels", o.labels, "Likewise [the scores' file]")
      ->type_name("FILE")
      ->excludes(brokers);
  command.add_option("--scores-topic", o.scores_topic, "Created if missing")->needs(brokers);
  command.add_option("--labels-topic", o.labels_topic, "Created if missing")->needs(brokers);
  command.add_option("--partitions", o.partitions, "Of a topic that is created")
      ->check(CLI::Range(1, 10'000))
      ->needs(brokers);
  auto* follow = command.add_flag("--follow", o.follow, "Then go on in real time")->needs(brokers);
  command.add_option("--truth", o.truth, "CSV: each payment's real outcome, and when it is known")
      ->type_name("FILE")
      ->excludes(follow);
  const auto share = [&](const char* name, double& value, const char* help) {
    return command.add_option(name, value, help)->check(CLI::Range(0.0, 1.0));
  };
  const auto duration = [&](const char* name, std::string& value, const char* help) {
    return command.add_option(name, value, help)->type_name("DURATION");
  };
  TrafficModel& model = o.model;
  duration("--duration", o.duration, "How much history to write");
  command.add_option("--end", o.end, "Where it ends [now]")->type_name("TIME");
  command.add_option("--seed", model.seed, "The same seed, options and end give the same traffic");
  command.add_option("--rate", model.events_per_second, "Scores a second, on average")
      ->check(CLI::Range(1e-6, 1e7));
  command.add_option("--fraud-rate", model.fraud_share, "The share that is fraud")
      ->check(CLI::Range(1e-9, 0.999));
  command.add_option("--separation", model.separation, "Of the classes, in standard deviations")
      ->check(CLI::Range(0.0, 10.0));
  command.add_flag("--steady", model.steady, "At the same rate all day");
  command.add_option("--merchants", model.merchants, "How many there are")
      ->check(CLI::PositiveNumber);
  share("--labeled", model.labeled_share, "The share that is ever reported");
  command.add_flag("--fraud-only", model.fraud_only, "Report only frauds, as chargebacks do");
  duration("--label-delay", o.label_delay, "The mean wait for a report");
  command
      .add_option("--delay-curve", o.delay_curve,
                  "For frauds instead, as in '{14d: 0.41, 30d: 0.66}'")
      ->type_name("CURVE");
  share("--reversed", model.reversed_share,
        "Reports that are false and later withdrawn, for each fraud");
  share("--reviewed", model.reviewed_share, "The share of flagged payments that is reviewed");
  share("--review-from", model.review_from, "The score from which they are flagged");
  duration("--review-delay", o.review_delay, "The mean wait for a review");
  auto* block =
      command
          .add_option("--block-from", o.block_from, "Decline from this score; they get no labels")
          ->type_name("SCORE");
  share("--holdout", model.holdout_share, "The share of those let through, with a weight")
      ->needs(block);
  auto* evasion = duration("--evasion-for", o.evasion_for,
                           "Frauds evade the model for this long before the end");
  share("--evading", model.evading_share, "The share of them that looks legitimate")
      ->needs(evasion);
  auto* retrained = duration("--retrained-for", o.retrained_for,
                             "A new version scores for this long before the end");
  command.add_option("--retrain-odds", model.retrain_odds, "Its odds over the old one's")
      ->check(CLI::Range(1e-3, 1e3))
      ->needs(retrained);
  AddHabits(command, o);
}

}  // namespace

int RunCommandLine(int argc, const char* const* argv) try {
  CLI::App app("Watches a fraud model's scores, labels and thresholds.", "cutoffd");
  app.set_version_flag("--version", "cutoffd " CUTOFFD_VERSION);
  app.require_subcommand(1);
  AddDaemonCommands(app);
  AddInit(app);
  AddReplay(app);
  AddEvaluate(app);
  AddSimulate(app);
  AddCopy(app, "backup", "Copy the state, also while the daemon runs", BackupCommand, "to,--to",
          "A folder that is missing or empty");
  AddCopy(app, "restore", "Put a backup into an empty state folder", RestoreCommand, "from,--from",
          "The backup");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
} catch (const UsageError& error) {
  log::Error("{}", error.what());
  return 2;
} catch (const std::exception& error) {
  log::Error("{}", error.what());
  return 1;
}

}  // namespace cutoffd
