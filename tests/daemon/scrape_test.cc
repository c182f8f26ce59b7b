#include "daemon/export/scrape.h"

#include <boost/test/unit_test.hpp>

namespace cutoffd::test {

BOOST_AUTO_TEST_SUITE(scrape_test)

BOOST_AUTO_TEST_CASE(lasting_series_share_one_heading_with_each_scrapes_own) {
  Scrape segments;
  segments.Add("auc", "Area.", {{"segment", "a"}}, 0.25);
  const LastingSeries lasting(std::move(segments));
  const auto text = [&](std::optional<double> of_all) {
    Scrape scrape;
    scrape.Add("auc", "Area.", {{"segment", "all"}}, of_all);
    return std::move(scrape).Text(&lasting);
  };
  const auto expected = [](const std::string& of_all) {
    return "# HELP auc Area.\n# TYPE auc gauge\n" + of_all + "auc{segment=\"a\"} 0.25\n";
  };
  BOOST_CHECK_EQUAL(text(0.5), expected("auc{segment=\"all\"} 0.5\n"));
  BOOST_CHECK_EQUAL(text(0.5), expected("auc{segment=\"all\"} 0.5\n"));
  BOOST_CHECK_EQUAL(text(0.75), expected("auc{segment=\"all\"} 0.75\n"));
  BOOST_CHECK_EQUAL(text(std::nullopt), expected(""));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
