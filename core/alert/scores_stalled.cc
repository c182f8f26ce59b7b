#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/series/volume.h"
#include "core/stats/significance.h"

// The latest window is set beside the emptiest of its precedents: the same window in each earlier
// week, moved a little either way. So whatever has happened around this time before is no stall, be
// it a closed day, a late start or a batch that has not run yet.
namespace cutoffd {
namespace {

constexpr AlertSetting kMaxShare{"max_share", 0.2, 0, 0.9};

struct Test {
  size_t ticks;
  size_t reach;  // How far each precedent is moved.
  // A batch is one arrival, and one that is missing could never be significant. So these tests
  // count records, and reach so far that no lateness explains a miss.
  bool for_batches = false;
};

// Enough for daylight saving, which the monitor's time zone need not know of.
constexpr size_t kAnHourOrSo = kTicksPerHour + 1;
constexpr std::array kTests = {
    Test{2, kAnHourOrSo},
    Test{4, kAnHourOrSo},
    Test{6, kAnHourOrSo},
    Test{12, kAnHourOrSo},
    Test{18, kAnHourOrSo},
    Test{24, kAnHourOrSo},
    Test{30, kAnHourOrSo},
    Test{36, kAnHourOrSo},
    Test{48, kAnHourOrSo},
    Test{96, kAnHourOrSo},
    Test{4 * kTicksPerHour, 4 * kTicksPerHour, true},
    Test{30 * kTicksPerHour, 6 * kTicksPerHour, true},  // A daily batch, six hours late.
};

// A Poisson count is 0 once in 22,000 times at a mean of ten, and the emptiest of many windows has
// well under the mean.
constexpr double kLeastUsualArrivals = 10;
// With fewer in some week, that week was all but silent too.
constexpr double kLeastArrivals = 3;
constexpr double kLeastRecordsOfBatches = 18;
// A probe or two is no recovery.
constexpr double kLeastRecordsToRecover = 5;
// On a holiday, traffic may be this share of even the least usual.
constexpr double kShareInSpecialPeriod = 0.25;
// On the first day, the hour to come may be the dead of night: this share of the mean so far.
constexpr double kShareOfUnseenHour = 0.1;
// Those of earlier stalls are kept for as long as they can be a precedent.
constexpr Duration kStallsKeptFor = 6 * kWeek;

struct Traffic {
  double records = 0;
  double arrivals = 0;

  [[nodiscard]] static Traffic In(const Volume& volume, Volume::Window window) {
    return {volume.Records(window), volume.Arrivals(window)};
  }
  [[nodiscard]] Traffic Times(double factor) const { return {records * factor, arrivals * factor}; }
  void LowerTo(const Traffic& other) {
    *this = {std::min(records, other.records), std::min(arrivals, other.arrivals)};
  }
};

// Of each precedent, moved to where it is emptiest.
struct Expectation {
  Traffic least;
  Traffic median;
};

bool CanTell(const Test& test, const Expectation& expected) {
  return test.for_batches ? expected.least.records >= kLeastRecordsOfBatches
                          : expected.least.arrivals >= kLeastArrivals &&
                                expected.median.arrivals >= kLeastUsualArrivals;
}

// Fires when far fewer scores come than at any like time of the last five weeks.
class ScoresStalled final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override;
  void AcceptNewBaseline() override {
    ticks_since_accepted_ = 0;
    SetFiring(false);
  }

  void Fields(FieldVisitor& field) override {
    field(1, "firing", firing_);
    field(2, "ticks_in_this_state", ticks_);
    field(3, "ticks_since_accepted", ticks_since_accepted_);
    field(4, "stalls", stalls_);
  }

 private:
  void SetFiring(bool firing) {
    firing_ = firing;
    ticks_ = 0;
  }
  [[nodiscard]] Finding LookForStall(const DetectorInput& input);
  [[nodiscard]] bool HasRecovered(const DetectorInput& input) const;
  [[nodiscard]] Finding Fire(const Volume& volume, size_t ticks, std::string summary);
  // The precedents, less those that lie in a stall.
  [[nodiscard]] std::vector<size_t> Precedents(const Volume& volume, const Test& test) const;
  [[nodiscard]] Expectation Expect(const Volume& volume, const Test& test) const;
  [[nodiscard]] bool IsStall(const Volume& volume, const Test& test, const Expectation& expected,
                             double share) const;
  // By how much `baseline_from` lowered the traffic since a precedent of this long ago.
  [[nodiscard]] double AcceptedLevel(const Volume& volume, size_t ticks, size_t ago) const;

  bool firing_ = false;
  size_t ticks_ = 0;  // Windows reach back no further: to the last alarm, recovery or outage.
  std::optional<size_t> ticks_since_accepted_;
  std::vector<Span> stalls_;  // Oldest first. While firing, the last goes on.
};

Findings ScoresStalled::Judge(const DetectorInput& input) {
  if (ticks_since_accepted_) ++*ticks_since_accepted_;
  ticks_ = input.tick->time.blind ? 0 : std::min(ticks_ + 1, input.volume->Ticks());
  if (ticks_ == 0) return {Finding()};
  if (!firing_) return {LookForStall(input)};
  if (!stalls_.empty()) stalls_.back().end = input.now;
  if (HasRecovered(input)) SetFiring(false);
  return {Finding::CalmIf(!firing_)};
}

Finding ScoresStalled::LookForStall(const DetectorInput& input) {
  const Volume& volume = *input.volume;
  const std::optional<Duration> expect_every = input.spec.expect_scores_every;
  Finding finding;
  if (expect_every) {
    const size_t ticks = *expect_every / kTick + 1;
    if (ticks <= ticks_ && volume.Records({ticks}) == 0) {
      return Fire(volume, ticks,
                  fmt::format("No score has come for {}; one was expected every {}.",
                              DurationPhrase(ticks * kTick), DurationPhrase(*expect_every)));
    }
    finding = Finding::CalmIf(true);
  }

  const double share =
      input.Setting(kMaxShare) * (input.tick->time.special ? kShareInSpecialPeriod : 1);
  for (const Test& test : kTests) {
    if (test.ticks > ticks_ || (expect_every && test.ticks * kTick < *expect_every)) continue;
    const double records = volume.Records({test.ticks});
    // Moving precedents takes time, and can only lower them.
    const Expectation at_most = Expect(volume, {test.ticks, 0, test.for_batches});
    if (!CanTell(test, at_most)) continue;
    finding = Finding::CalmIf(true);
    if (records > share * at_most.least.records) continue;
    if (const Expectation expected = Expect(volume, test); IsStall(volume, test, expected, share)) {
      return Fire(
          volume, test.ticks,
          fmt::format("{:.0f} scores came in the last {}, where at least {:.0f} were expected.",
                      records, DurationPhrase(test.ticks * kTick), expected.least.records));
    }
  }
  return finding;
}

bool ScoresStalled::IsStall(const Volume& volume, const Test& test, const Expectation& expected,
                            double share) const {
  const Traffic now = Traffic::In(volume, {test.ticks});
  if (!CanTell(test, expected) || now.records > share * expected.least.records) return false;
  // It must be as surprising as silence is, where just enough is due.
  if (test.for_batches) {
    return NegativeBinomialZ(now.records, expected.least.records, 0) <=
           NegativeBinomialZ(0, kLeastRecordsOfBatches, 0);
  }
  // Unless this hour is mostly busy, what is missing may be a batch that is only late.
  return NegativeBinomialZ(now.arrivals, expected.median.arrivals, 0) <=
             NegativeBinomialZ(0, kLeastUsualArrivals, 0) &&
         Expect(volume, {kTicksPerHour, kAnHourOrSo}).median.records > 0;
}

Finding ScoresStalled::Fire(const Volume& volume, size_t ticks, std::string summary) {
  const Span stall = volume.SpanOf({ticks});
  std::erase_if(stalls_, [&](const Span& old) { return old.end < stall.start - kStallsKeptFor; });
  stalls_.push_back(stall);
  SetFiring(true);
  return Finding::Alarm(std::move(summary));
}

bool ScoresStalled::HasRecovered(const DetectorInput& input) const {
  const double share = std::sqrt(input.Setting(kMaxShare));
  return std::ranges::any_of(kTests, [&](Test test) {
    test.ticks = std::min(test.ticks, ticks_);
    const double records = input.volume->Records({test.ticks});
    return !test.for_batches &&
           records >= (input.spec.expect_scores_every ? 1 : kLeastRecordsToRecover) &&
           records >= share * Expect(*input.volume, test).least.records;
  });
}

std::vector<size_t> ScoresStalled::Precedents(const Volume& volume, const Test& test) const {
  std::vector<size_t> precedents = volume.Precedents(test.ticks, test.reach);
  const auto stall_at = [&](size_t ago) {
    const Span around = volume.SpanOf({test.ticks + 2 * test.reach, ago - test.reach});
    return std::ranges::find_if(stalls_, [&](const Span& stall) { return Overlap(stall, around); });
  };
  const auto stalled = [&](size_t ago) { return stall_at(ago) != stalls_.end(); };
  // A stall is no precedent, unless it is all there is, or has come twice running and so is a
  // habit.
  if (std::ranges::all_of(precedents, stalled)) return precedents;
  if (precedents.size() < 2 || !stalled(precedents[0]) || !stalled(precedents[1]) ||
      stall_at(precedents[0]) == stall_at(precedents[1])) {
    std::erase_if(precedents, stalled);
  }
  return precedents;
}

Expectation ScoresStalled::Expect(const Volume& volume, const Test& test) const {
  std::vector<Traffic> emptiest;
  for (const size_t ago : Precedents(volume, test)) {
    Traffic least{HUGE_VAL, HUGE_VAL};
    for (size_t moved = ago - test.reach; moved <= ago + test.reach; ++moved)
      least.LowerTo(Traffic::In(volume, {test.ticks, moved}));
    emptiest.push_back(least.Times(AcceptedLevel(volume, test.ticks, ago)));
  }
  if (emptiest.empty()) {
    const size_t earlier = volume.Ticks() - test.ticks;
    if (test.for_batches || earlier < kTicksPerHour || earlier > 2 * kTicksPerDay) return {};
    const double share = static_cast<double>(test.ticks) / static_cast<double>(earlier);
    emptiest.push_back(
        Traffic::In(volume, {earlier, test.ticks}).Times(kShareOfUnseenHour * share));
  }
  std::ranges::sort(emptiest, {}, &Traffic::arrivals);
  Expectation expected{emptiest.front(), emptiest[emptiest.size() / 2]};
  for (const Traffic& traffic : emptiest) expected.least.LowerTo(traffic);
  return expected;
}

double ScoresStalled::AcceptedLevel(const Volume& volume, size_t ticks, size_t ago) const {
  if (!ticks_since_accepted_ || *ticks_since_accepted_ >= ago + ticks) return 1;
  if (*ticks_since_accepted_ < ticks + kTicksPerHour) return 0;
  const size_t since =
      std::min({*ticks_since_accepted_ - ticks, kTicksPerDay, volume.Ticks() - ago - ticks});
  return std::min(
      Ratio(volume.Records({since, ticks}), volume.Records({since, ticks + ago})).value_or(0), 1.0);
}

}  // namespace

DetectorType ScoresStalledType() {
  return {.name = "scores_stalled",
          .settings = {&kMaxShare},
          .has_baseline = true,
          .make = MakeDetector<ScoresStalled>};
}

}  // namespace cutoffd
