#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>

#include "core/series/label_times.h"
#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

namespace data = boost::unit_test::data;

constexpr Time kMonday = std::chrono::sys_days(std::chrono::year(2024) / 1 / 1);

// A label in each hour from 9 to 17, Monday to Friday.
std::vector<Time> OfficeLabels(int weeks) {
  std::vector<Time> times;
  for (int day = 0; day < 7 * weeks; ++day) {
    for (int hour = 9; hour < 17 && day % 7 < 5; ++hour)
      times.push_back(kMonday + day * kDay + hour * kHour);
  }
  return times;
}

WorkingWeek WeekOf(const std::vector<Time>& times) {
  LabelTimes labels;
  for (const Time time : times) labels.Note(time);
  return labels.RhythmAt(std::ranges::max(times), kDay).week;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(working_week_test)

BOOST_AUTO_TEST_CASE(time_passes_only_in_office_hours_despite_one_saturday_of_overtime) {
  std::vector<Time> times = OfficeLabels(6);
  times.push_back(kMonday + 19 * kDay + 11 * kHour);
  const WorkingWeek week = WeekOf(times);
  const double working_hour = Seconds(kWeek) / 40;
  const Time friday = kMonday + 4 * kDay + 16 * kHour;
  BOOST_CHECK_CLOSE(week.Between(friday, kMonday + kWeek + 10 * kHour), 2 * working_hour, 5);
  BOOST_CHECK_CLOSE(week.Between(friday, friday + kWeek), Seconds(kWeek), 1e-9);
  BOOST_CHECK(week.NextChange(friday + 2 * kHour, kLatestTime) == kMonday + kWeek + 9 * kHour);
}

BOOST_DATA_TEST_CASE(a_sparse_source_that_never_closes_is_not_taken_to, data::xrange(20), seed) {
  Random random(seed);
  std::vector<Time> times(200);
  for (Time& time : times) time = kMonday + random.Within(6 * kWeek);
  BOOST_TEST(!WeekOf(times).EverCloses());
}

BOOST_AUTO_TEST_CASE(an_old_rota_is_forgotten_whatever_the_order_of_the_labels) {
  std::vector<Time> times = OfficeLabels(30);
  for (Time& time : times) time += time < kMonday + 24 * kWeek ? 2 * kDay : Duration();
  const Time saturday = kMonday + 5 * kDay;
  const double in_order = WeekOf(times).Between(saturday, saturday + 2 * kDay);
  BOOST_TEST(in_order < Seconds(kHour));
  std::ranges::reverse(times);
  BOOST_TEST(WeekOf(times).Between(saturday, saturday + 2 * kDay) == in_order);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
