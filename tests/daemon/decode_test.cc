#include <absl/time/time.h>
#include <boost/test/unit_test.hpp>

#include "core/base/error.h"
#include "core/base/timestamp.h"
#include "daemon/decode/event_decoder.h"
#include "daemon/decode/json.h"
#include "daemon/text/printable.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

// The field's text, or the reason why the record is refused.
std::string Extract(const std::string& path, const std::string& json) {
  FieldTable fields;
  fields.Add(FieldPath::Parse(path).value(), FieldTable::Need::kOptional);
  const std::unique_ptr<Reader> reader = MakeJsonReader(fields);
  Record record;
  const std::optional<Fault> fault = reader->Read(json, record);
  return fault ? std::string(Name(fault->reason)) : record.values[0].ToString();
}

// As in "score positive", or "bad_score negative", for a topic that carries everything.
std::string Decode(const std::string& monitor, const std::string& json, bool with_scores = true) {
  const MonitorSettings settings = SettingsOf("monitors: [{name: m, " + monitor + "}]").monitors[0];
  Roles roles{.scores = with_scores};
  for (size_t place = 0; place < settings.sources.size(); ++place) roles.sources.push_back(place);
  FieldTable fields;
  EventDecoder decoder(settings, roles, Origin::kKafka, fields);
  const std::unique_ptr<Reader> reader = MakeJsonReader(fields);
  Record record{.kafka_time = kNow};
  BOOST_REQUIRE(!reader->Read(json, record));
  const Decoded& decoded = decoder.Decode(record);
  std::string out(decoded.fault ? Name(decoded.fault->reason) : "");
  for (const Event& event : decoded.events) {
    constexpr std::array kKinds = {"score", "positive", "negative"};
    out += (out.empty() ? "" : " ") + std::string(kKinds.at(static_cast<size_t>(event.kind)));
  }
  return out;
}

int64_t Micros(const std::string& text, const std::string& zone = "UTC") {
  return ParseTimestamp(text, ZoneNamed(zone))
      .value_or(Time(Duration(-1)))
      .time_since_epoch()
      .count();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(decode_test)

BOOST_AUTO_TEST_CASE(paths_reach_into_objects_and_arrays) {
  const std::string json = R"({"a": {"b": [{"c": 1}, {"c": "two"}], "0": 3}, "x.y": 4, "p/q": 5})";
  BOOST_CHECK_EQUAL(Extract("a.b[1].c", json), "two");
  BOOST_CHECK_EQUAL(Extract("/a/b/0/c", json), "1");
  BOOST_CHECK_EQUAL(Extract("a.0", json), "3");
  BOOST_CHECK_EQUAL(Extract("/x.y", json), "4");
  BOOST_CHECK_EQUAL(Extract("/p~1q", json), "5");
  BOOST_CHECK_EQUAL(Extract("a.b[2].c", json), "");
  BOOST_CHECK_EQUAL(Extract("a.b", json), kNestedText);
}

BOOST_AUTO_TEST_CASE(values_keep_the_text_that_the_producer_wrote) {
  BOOST_CHECK_EQUAL(Extract("id", R"({"id": 123456789012345678901234567890 })"),
                    "123456789012345678901234567890");
  BOOST_CHECK_EQUAL(Extract("id", R"({"other": NaN, "id": "a b"  , "z": -Infinity})"), "a b");
  BOOST_CHECK_EQUAL(Extract("é", R"({"\u00e9": "\"q\" \u00e9"})"), "\"q\" é");
  BOOST_CHECK_EQUAL(Extract("id", R"({"id": null})"), "");
  BOOST_CHECK_EQUAL(Extract("id", R"({"idx": 1, "i": 2})"), "");
  BOOST_CHECK_EQUAL(Extract("timestamp", R"({"timestamp": 1, "timestamps": 2, "timestam": 3})"),
                    "1");
}

BOOST_AUTO_TEST_CASE(anything_but_one_whole_object_is_malformed) {
  for (const char* json :
       {"", " ", "[]", "3", "{", R"({"id": 1)", R"({"id": 1}{"id": 2})", R"({"id": 1} x)",
        R"({"id": 1, "a": {"b": 2})", R"({"id": nul})", R"({"id" 1})", R"({"id":})",
        R"({"id": 1,})", R"({"id": 1}})", "{\"id\": \"\xff\"}"}) {
    BOOST_TEST_INFO(json);
    BOOST_CHECK_EQUAL(Extract("id", json), "malformed");
  }
  BOOST_CHECK_EQUAL(Extract("id", std::string(kMaxRecordBytes + 1, ' ')), "too_large");
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  BOOST_CHECK_EQUAL(Extract("id", R"({"a":)" + deep + R"(,"id":7})"), "7");
}

BOOST_AUTO_TEST_CASE(the_unit_of_a_number_follows_from_its_size) {
  for (const char* text : {"1798885230.5", "1798885230500", "1798885230500000",
                           "1798885230500000999", "1.7988852305e9", "1798885230500.0"}) {
    BOOST_CHECK_EQUAL(Micros(text), 1'798'885'230'500'000);
  }
  BOOST_CHECK_EQUAL(Micros("99999999999"), 99'999'999'999'000'000);
  BOOST_CHECK_EQUAL(Micros("100000000000"), 100'000'000'000'000);
}

BOOST_AUTO_TEST_CASE(iso_times_agree_with_abseils_formatting) {
  Random random(5);
  for (int n = 0; n < 2000; ++n) {
    const int64_t micros = random.Within(80 * 365 * kDay).count() + kDay.count();
    const auto format = random.Among<const char*>(
        {"%Y-%m-%dT%H:%M:%E6S%Ez", "%Y-%m-%d %H:%M:%E9S%z", "%Y-%m-%d %H:%M:%E*S %z"});
    const auto zone = random.Among<std::string>({"UTC", "Asia/Kolkata", "America/St_Johns"});
    const std::string text =
        absl::FormatTime(format, absl::FromUnixMicros(micros), ZoneNamed(zone));
    BOOST_TEST_INFO(text);
    BOOST_REQUIRE_EQUAL(Micros(text, "Asia/Tokyo"), micros);
  }
}

BOOST_AUTO_TEST_CASE(a_time_without_an_offset_is_in_the_monitors_zone) {
  BOOST_CHECK_EQUAL(Micros("2027-07-01", "Europe/Berlin"), Micros("2027-06-30T22:00:00Z"));
  BOOST_CHECK_EQUAL(Micros("2027-01-01 08:30", "Europe/Berlin"), Micros("2027-01-01T07:30:00Z"));
  BOOST_CHECK_EQUAL(Micros("2027-01-01 07:30:00 UTC", "Europe/Berlin"), 1'798'788'600'000'000);
}

BOOST_AUTO_TEST_CASE(impossible_and_ambiguous_times_are_refused) {
  for (const char* text : {"2027-02-30", "2027-13-01", "2027-01-01T24:00:00Z", "01/02/2027", "-5",
                           "1969-12-31", "2027-01-01T10", "2027-01-01T10:00:00+1", "now", "1e400",
                           "2027-01-01T10:00:00Zx", "infinite-future", "2027-00-10"}) {
    BOOST_TEST_INFO(text);
    BOOST_CHECK_EQUAL(Micros(text), -1);
  }
}

BOOST_AUTO_TEST_CASE(each_fault_has_its_reason) {
  const std::string monitor = "scores: {fields: {weight: w, amount: a}}";
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": "0.5", "a": -3})"), "score");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"score": 0.5})"), "missing_id");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": {}, "score": 0.5})"), "missing_id");
  for (const std::string score : {"null", "NaN", "1.01", "-0.1", "true", "[0.5]", "\"0.5x\""}) {
    BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": )" + score + "}"), "bad_score");
  }
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": 0.5, "w": -1})"), "bad_weight");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": 0.5, "timestamp": "x"})"),
                    "bad_timestamp");
}

BOOST_AUTO_TEST_CASE(on_a_shared_topic_a_record_is_what_it_carries) {
  const std::string monitor = "labels: {sources: [{}], unlabeled: unknown}";
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": 0.5, "label": null})"), "score");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": null, "label": "TRUE"})"), "positive");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": 0.5, "label": 0.0})"), "score negative");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": 7, "label": 1})"), "bad_score positive");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "score": 0.5, "label": 2})"), "bad_label score");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1})"), "bad_score");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1})", false), "bad_label");
}

BOOST_AUTO_TEST_CASE(a_source_without_a_label_field_does_not_label_the_scores_beside_it) {
  const auto monitor = [](const std::string& more) {
    return "labels: {sources: [{every_record: positive" + more + "}], unlabeled: unknown}";
  };
  BOOST_CHECK_THROW(Decode(monitor(""), "{}"), UsageError);
  BOOST_CHECK_EQUAL(Decode(monitor(", fields: {id: charge}"), R"({"id": 1, "score": null})"),
                    "bad_score");
  BOOST_CHECK_EQUAL(Decode(monitor(", fields: {id: charge}"), R"({"charge": 1})"), "positive");
  BOOST_CHECK_EQUAL(Decode(monitor(", where: {type: dispute}"), R"({"id": 1, "score": 0.5})"),
                    "score");
}

BOOST_AUTO_TEST_CASE(where_one_field_tells_scores_from_labels_a_missing_value_is_a_fault) {
  const std::string monitor =
      "scores: {where: {type: s}}, labels: {sources: [{where: {type: l}}], unlabeled: unknown}";
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "type": "s", "label": "low"})"), "bad_score");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "type": "l", "score": 0.3})"), "bad_label");
}

BOOST_AUTO_TEST_CASE(filtered_records_are_skipped_and_not_rejected) {
  const std::string monitor =
      "scores: {where: {model: [card, 7]}}, "
      "labels: {sources: [{where: {state: closed}}], unlabeled: unknown}";
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "model": 7, "score": 0.5})"), "score");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "model": "loan", "score": null})"), "");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "model": "card", "label": 1})"), "");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "state": "Closed", "label": 1})"), "positive");
  BOOST_CHECK_EQUAL(Decode(monitor, R"({"id": 1, "state": "closed"})"), "bad_label");
}

BOOST_AUTO_TEST_CASE(text_from_records_becomes_bounded_utf8_and_stays_distinct) {
  BOOST_CHECK_EQUAL(Printable("São \"Paulo\""), "São \"Paulo\"");
  BOOST_CHECK_EQUAL(Printable("S\xe3o\n\x1b"), "S\\xe3o\\x0a\\x1b");
  std::string long_text;
  for (int n = 0; n < 100; ++n) long_text += "é";
  const std::string cut = Printable(long_text + "a");
  BOOST_CHECK_LE(cut.size(), 128);
  BOOST_CHECK_EQUAL(Printable(cut), cut);
  BOOST_CHECK_NE(cut, Printable(long_text + "b"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
