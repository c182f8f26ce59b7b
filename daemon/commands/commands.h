#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "daemon/simulate/traffic_model.h"

// One function a subcommand. Each throws a UsageError for bad usage or config, and any other
// exception for a failure while working.
namespace cutoffd {

void RunCommand(const std::string& config);

void DemoCommand(const std::string& listen);

struct CheckOptions {
  std::string config;
  int64_t sample = 0;
};
void CheckCommand(const CheckOptions& options);

// Without brokers, the scores and labels are files.
struct InitOptions {
  std::string scores;
  std::vector<std::string> labels;
  std::string brokers;
  std::vector<std::string> properties;
  std::string oauth_token_file;
  std::string registry;
  std::string unlabeled;
  std::string maturity;
  std::string blocked;
  size_t sample = 2000;
};
void InitCommand(const InitOptions& options);

struct CopyOptions {
  std::string config;
  std::string state_dir;
  std::string copy;
};
void BackupCommand(const CopyOptions& options);
void RestoreCommand(const CopyOptions& options);

// Where to write them, if anywhere.
struct PictureOptions {
  std::string html;
  std::string svg;
};

struct ReplayOptions {
  std::string config;
  std::string scores;
  std::vector<std::string> labels;
  std::string monitor;
  std::string now;
  std::string state_dir;
  PictureOptions pictures;
  bool json = false;
};
void ReplayCommand(const ReplayOptions& options);

// Numbers are text here, and empty if not given.
struct EvaluateOptions {
  std::string file;
  std::string test;
  std::string score = "score";
  std::string label = "label";
  std::string weight;
  std::string amount;
  std::string positive;
  std::string scale = "probability";
  std::string threshold;
  std::string cost_fp;
  std::string cost_tp;
  std::string cost_fn;
  std::string cost_fn_per_amount;
  std::string min_recall;
  std::string min_precision;
  std::string max_fpr;
  std::string max_flagged;
  PictureOptions pictures;
  size_t steps = 0;
  bool curve = false;
  bool json = false;
};
void EvaluateCommand(const EvaluateOptions& options);

// The texts override the model's values, unless they are empty.
struct SimulateOptions {
  std::string scores;
  std::string labels;
  std::string truth;
  std::string brokers;
  std::string scores_topic = "fraud.scores";
  std::string labels_topic = "fraud.labels";
  int partitions = 3;
  bool follow = false;
  std::string duration = "7d";
  std::string end;
  std::string label_delay = "6h";
  std::string review_delay = "4h";
  std::string delay_curve;
  std::string block_from;
  std::string evasion_for;
  std::string retrained_for;
  std::string frauds_per_card;
  std::string basket_size;
  std::string after_hours;
  std::string nightly_batch;
  std::string pay_days;
  std::string day_swing;
  std::string card_testing;
  TrafficModel model;
};
void SimulateCommand(const SimulateOptions& options);

}  // namespace cutoffd
