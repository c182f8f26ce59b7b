#include "tests/support/mid_run.h"

#include <fmt/core.h>

#include <cmath>

namespace cutoffd::test::mid_run {
namespace {

constexpr int kMinutesPerDay = 24 * 60;
constexpr int kReload = 10 * kMinutesPerDay;
constexpr int kRetrain = 20 * kMinutesPerDay;
constexpr int kShiftFrom = kCut - 500;
constexpr int kShiftTo = kCut + 2 * kMinutesPerDay;

// From 0 to 1, and the same with every compiler and library.
double Draw(int minute, std::string_view purpose) {
  return Key::Of(fmt::format("{} {}", purpose, minute)).words[0] % 10'000 / 10'000.0;
}

double ScoreOf(int minute) {
  const double draw = Draw(minute, "score");
  const double score = minute >= kShiftFrom && minute < kShiftTo ? draw : draw * draw * draw;
  return std::floor(score * 50) / 50;  // Few bins keep the fixtures small.
}

bool IsFraud(int minute) { return Draw(minute, "fraud") < ScoreOf(minute); }

void SendScore(Rig& rig, int minute) {
  const std::string score = fmt::format(
      R"({{"id":{},"score":{},"amount":{},"country":"{}","model":"{}"}})", minute, ScoreOf(minute),
      minute % 200, minute % 3 == 0 ? "DE" : "US", minute < kRetrain ? "a" : "b");
  rig.Send("scores", score);
  if (minute % 100 == 0) rig.Send("scores", score);
  if (minute % 3000 == 0) rig.Send("scores", R"({"id":"bad","score":null})");
}

void SendLabels(Rig& rig, int minute) {
  const auto send = [&](const char* topic, int id, bool fraud) {
    rig.Send(topic, fmt::format(R"({{"id":{},"label":{}}})", id, fraud));
  };
  // Some reviews are wrong, and some are of ids that are scored only later, or never.
  if (const int id = minute - 90; ScoreOf(id) >= 0.5)
    send("reviews", id, IsFraud(id) != (id % 9 == 0));
  if (minute % 500 == 0) send("reviews", minute + 400, true);
  for (const int days : {1, 2, 3, 7}) {
    const int id = minute - days * kMinutesPerDay;
    if (IsFraud(id) && id % 4 == days % 7) send("chargebacks", id, true);
  }
}

}  // namespace

std::string ConfigAt(int minute) {
  return fmt::format(R"(
monitors:
  - name: mid-run
    scores: {{topic: scores, fields: {{amount: amount, version: model}}}}
    labels:
      sources: [{{topic: reviews}}, {{topic: chargebacks}}]
      unlabeled: negative
      blocked: never
      maturity: 4d
      horizon: 5d
    operating_points:
      review: {{threshold: 0.5, cost_ratio: {}}}
      decline: {{threshold: {}}}
    segments: [country]
    windows: {{quality: [1d, 7d]}}
)",
                     minute < kReload ? 2 : 1.5, minute < kReload ? 0.9 : 0.8);
}

void Play(Rig& rig, int from_minute, int to_minute) {
  for (int minute = from_minute; minute < to_minute; ++minute) {
    if (minute == kReload) rig.Reload(ConfigAt(minute));
    rig.SetWall(TimeOf(minute));
    SendScore(rig, minute);
    SendLabels(rig, minute);
    rig.GetEngine().Intakes()[0]->Flush();
    if (minute > kRetrain && minute % (4 * kMinutesPerDay) == 0) rig.GetEngine().Checkpoint();
  }
  rig.GetEngine().Checkpoint();
}

}  // namespace cutoffd::test::mid_run
