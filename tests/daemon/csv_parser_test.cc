#include "daemon/files/csv_parser.h"

#include <absl/strings/str_replace.h>
#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "daemon/decode/record.h"
#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

// As in "1:a|b 2:c|d ", each row after its line.
std::string Rows(std::string_view text, size_t chunk_bytes = 1 << 18) {
  std::string rows;
  CsvParser parser(',', [&](const CsvParser::Row& row) {
    rows += row.too_large ? fmt::format("{}:large ", row.line)
                          : fmt::format("{}:{} ", row.line, fmt::join(row.cells, "|"));
  });
  bool closed = true;
  for (size_t at = 0; closed && at < text.size(); at += chunk_bytes)
    closed = parser.Feed(text.substr(at, chunk_bytes));
  return closed && parser.Finish() ? rows : fmt::format("{}{}:open", rows, parser.Line());
}

std::string RandomText(Random& random, std::string_view alphabet, int longest) {
  std::string text(random.Below(longest + 1), ' ');
  for (char& c : text) c = alphabet[random.Below(static_cast<int>(alphabet.size()))];
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(csv_parser_test)

BOOST_AUTO_TEST_CASE(whatever_is_written_by_rfc_4180_is_read_back) {
  Random random(1);
  for (int n = 0; n < 2000; ++n) {
    std::string text;
    std::string expected;
    for (int row = 0; row < 4; ++row) {
      const std::string cell = RandomText(random, "a ,\"\n", 6);
      expected += fmt::format("{}:{}|x ", 1 + std::ranges::count(text, '\n'), cell);
      text += fmt::format("\"{}\",x{}", absl::StrReplaceAll(cell, {{"\"", "\"\""}}),
                          random.Among<std::string>({"\n", "\r\n"}));
    }
    BOOST_REQUIRE_EQUAL(Rows(text, 1 + random.Below(20)), expected);
  }
}

BOOST_AUTO_TEST_CASE(where_the_chunks_end_changes_nothing) {
  Random random(2);
  for (int n = 0; n < 5000; ++n) {
    const std::string text = RandomText(random, "ab ,\"\n\r", 24);
    BOOST_TEST_INFO(text);
    BOOST_REQUIRE_EQUAL(Rows(text, 1 + random.Below(5)), Rows(text));
  }
}

BOOST_AUTO_TEST_CASE(padding_and_empty_rows_are_dropped) {
  BOOST_CHECK_EQUAL(Rows(" a ,\t\" b \" \r\n,,\r\rc,"), "1:a| b  4:c| ");
}

BOOST_AUTO_TEST_CASE(quotes_within_a_cell_are_text) {
  BOOST_CHECK_EQUAL(Rows("\"Best\" Shop,1\nTV 55\",2\n\"Best\" Shop,\"\""),
                    "1:\"Best\" Shop|1 2:TV 55\"|2 3:\"Best\" Shop| ");
  BOOST_CHECK_EQUAL(Rows("\"The \"Best\" Shop, Inc\",1\n"), "1:The \"Best\" Shop, Inc|1 ");
}

BOOST_AUTO_TEST_CASE(a_quote_that_is_never_closed_is_reported_with_its_line) {
  BOOST_CHECK_EQUAL(Rows("a\n\"b\nc\n"), "1:a 2:open");
  BOOST_CHECK_EQUAL(Rows("a\n\"" + std::string(20 * kMaxRecordBytes, '\n') + "\"\n"), "1:a 2:open");
}

BOOST_AUTO_TEST_CASE(a_row_that_is_too_large_costs_only_itself) {
  for (const size_t bytes : {kMaxRecordBytes + 1, 20 * kMaxRecordBytes})
    BOOST_CHECK_EQUAL(Rows("a\n" + std::string(bytes, ',') + "\nb\n"), "1:a 2:large 3:b ");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
