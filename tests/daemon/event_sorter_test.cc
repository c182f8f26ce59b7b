#include "daemon/files/event_sorter.h"

#include <boost/test/unit_test.hpp>

#include <set>

#include "tests/support/random.h"

namespace cutoffd::test {

BOOST_AUTO_TEST_SUITE(event_sorter_test)

BOOST_AUTO_TEST_CASE(events_come_out_in_order_with_their_values_whether_or_not_they_spill) {
  for (const size_t memory : {size_t{10'000}, size_t{10'000'000}}) {
    Random random(memory);
    EventSorter sorter(EventSorter::ByTime, memory);
    std::set<std::pair<Time, std::string>> expected;
    for (int round = 0; round < 2; ++round) {
      for (int n = 0; n < 2000; ++n) {
        const Time time = kNow - random.Within(kDay);
        const std::string values(random.Below(30), static_cast<char>(n));
        sorter.Add({.time = time}, values);
        expected.emplace(time, values);
      }
      std::vector<std::pair<const Time, std::string>> seen;
      sorter.Visit(
          [&](const Event& e, std::string_view values) { seen.emplace_back(e.time, values); });
      BOOST_CHECK(std::ranges::equal(seen, expected, [](const auto& a, const auto& b) {
        return a.first == b.first && a.second == b.second;
      }));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
