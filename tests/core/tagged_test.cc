#include "core/state/tagged.h"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "core/alert/alerts.h"
#include "core/alert/detector_table.h"
#include "daemon/engine/engine.h"
#include "tests/support/schema_writer.h"

namespace cutoffd::test {
namespace {

using namespace std::string_literals;

struct Older {
  int64_t count = 0;
  std::string retired;
  std::optional<double> share;
  std::map<std::string, std::vector<int>> lists;

  void Fields(FieldVisitor& field) {
    field(1, "count", count);
    field(2, "retired", retired);
    field(3, "share", share);
    field(4, "lists", lists);
  }
};

struct Newer {
  std::map<std::string, std::vector<int>> lists;
  int added = 7;
  std::optional<double> share;
  int64_t count = 0;

  void Fields(FieldVisitor& field) {
    field(4, "lists", lists);
    field(5, "added", added);
    field(3, "share", share);
    field(1, "count", count);
  }
};

StateRecords Stored(Older value) {
  StateChanges changes;
  SaveRecord(changes, "record", value);
  return {{"record", changes.at("record").bytes}};
}

std::string Schema() {
  SchemaWriter::Messages messages;
  const auto add = [&](auto&& record) {
    SchemaWriter::Add(messages, MessageName(typeid(record)),
                      [&](FieldVisitor& field) { record.Fields(field); });
  };
  Catalog catalog;
  add(catalog);
  add(History(catalog, {}));
  add(Ticks());
  add(Totals());
  add(Volume());
  add(Audit());
  add(Retention());
  add(Alerts({}));
  add(DiskLedger::Contents());
  add(Bookmarks());
  add(KeptUntil());
  for (const DetectorType& type : DetectorTypes()) add(*type.make());

  std::string text =
      "// The records of a state folder; state-format.md says which message each one is.\n"
      "// The unit tests write this file, from the fields that the code declares.\n"
      "syntax = \"proto3\";\n\npackage cutoffd.state;\n";
  for (const auto& [name, body] : messages)
    text += fmt::format("\nmessage {} {{\n{}}}\n", name, body);
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tagged_test)

BOOST_AUTO_TEST_CASE(a_record_is_in_protobufs_wire_format) {
  // By hand from the encoding guide: zigzag -2 is 3, a set zero is written, and a lone one is not.
  BOOST_TEST(Stored({.count = -2, .share = 0.0, .lists = {{"a", {0, 1}}}}).at("record") ==
             "\x08\x03"
             "\x19\0\0\0\0\0\0\0\0"
             "\x22\x07\x0a\x01"
             "a\x10\x00\x10\x02"s);
}

BOOST_AUTO_TEST_CASE(fields_can_be_added_removed_and_moved_without_a_migration) {
  const Older older{INT64_MIN, "gone", 0.25, {{"", {}}, {"b", {3, 0, -1}}}};
  Newer newer;
  BOOST_TEST(LoadRecord(Stored(older), "record", newer));
  BOOST_TEST(
      (newer.count == older.count && newer.share == older.share && newer.lists == older.lists));
  BOOST_TEST(newer.added == 0);
}

BOOST_AUTO_TEST_CASE(a_field_that_cannot_be_read_is_named) {
  Newer newer;
  BOOST_CHECK_EXCEPTION(LoadRecord({{"record", "\x18\x01"}}, "record", newer), std::runtime_error,
                        [](const auto& error) {
                          return error.what() ==
                                 "the state is damaged: the record `record` cannot be read at its "
                                 "field `share`"s;
                        });
}

BOOST_AUTO_TEST_CASE(the_manuals_schema_is_that_of_the_code) {
  std::stringstream documented;
  documented << std::ifstream(CUTOFFD_SOURCE_DIR "/docs/state.proto").rdbuf();
  const std::string schema = Schema();
  if (documented.str() != schema) std::ofstream("state.proto") << schema;
  BOOST_TEST((documented.str() == schema),
             "docs/state.proto is out of date. Check that no released tag has changed, and copy "
                 << std::filesystem::absolute("state.proto") << " over it.");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
