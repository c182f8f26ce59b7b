#include "daemon/decode/field_value.h"

#include <boost/test/unit_test.hpp>

#include <bit>
#include <limits>

#include "core/base/timestamp.h"
#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

constexpr int kTrials = 100'000;

// The oracle is the parser of text, to the bit.
void RequireSameAsItsText(const FieldValue& value, absl::TimeZone zone = absl::UTCTimeZone()) {
  const auto bits = [](std::optional<double> number) {
    return number ? std::optional(std::bit_cast<uint64_t>(*number)) : std::nullopt;
  };
  const std::string text = value.ToString();
  if (bits(value.AsNumber()) != bits(ParseNumber(text))) BOOST_FAIL("as a number: " + text);
  if (value.AsTime(zone) != ParseTimestamp(text, zone)) BOOST_FAIL("as a time: " + text);
}

// Of up to 18 digits, often with zeros at the end.
int64_t RoundInteger(Random& random) {
  const int digits = 1 + random.Below(18);
  const int significant = 1 + random.Below(digits);
  int64_t number = 0;
  for (int n = 0; n < digits; ++n) number = 10 * number + (n < significant ? random.Below(10) : 0);
  return number;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(field_value_test)

BOOST_AUTO_TEST_CASE(a_float_meets_the_threshold_that_it_was_written_as) {
  BOOST_CHECK_EQUAL(FieldValue::Number(0.05F).AsNumber().value(), 0.05);
  BOOST_CHECK_EQUAL(FieldValue::Number(0.7F).AsNumber().value(), 0.7);
}

BOOST_AUTO_TEST_CASE(the_text_that_ids_are_hashed_in_never_changes) {
  BOOST_CHECK_EQUAL(FieldValue::Number(-12).ToString(), "-12");
  BOOST_CHECK_EQUAL(FieldValue::Number(UINT64_MAX).ToString(), "18446744073709551615");
  BOOST_CHECK_EQUAL(FieldValue::Number(1001.0).ToString(), "1001");
  BOOST_CHECK_EQUAL(FieldValue::Number(1e6).ToString(), "1e+06");
  BOOST_CHECK_EQUAL(FieldValue::Number(0.05F).ToString(), "0.05");
  BOOST_CHECK_EQUAL(FieldValue::Boolean(true).ToString(), "true");
  BOOST_CHECK_EQUAL(FieldValue::Decimal("\x04\xd2", 0).ToString(), "1234");
  BOOST_CHECK_EQUAL(FieldValue::Decimal("\xfb\x2e", 2).ToString(), "-1234e-2");
  BOOST_CHECK_EQUAL(FieldValue::Decimal("\x80" + std::string(15, '\0'), 38).ToString(),
                    "-170141183460469231731687303715884105728e-38");
  BOOST_CHECK_EQUAL(FieldValue::Uuid("0123456789:;<=>?").ToString(),
                    "30313233-3435-3637-3839-3a3b3c3d3e3f");
  BOOST_CHECK_EQUAL(FieldValue::LocalTime(31, kDay).ToString(), "1970-02-01");
  BOOST_CHECK_EQUAL(FieldValue::LocalTime(61'005, std::chrono::milliseconds(1)).ToString(),
                    "1970-01-01T00:01:01.005000");
}

BOOST_AUTO_TEST_CASE(nan_is_missing_and_infinity_is_no_number) {
  BOOST_CHECK(FieldValue::Number(std::numeric_limits<float>::quiet_NaN()).IsMissing());
  for (const FieldValue& value : {FieldValue::Number(HUGE_VAL), FieldValue::Number(-HUGE_VALF),
                                  FieldValue::Boolean(true), FieldValue::Nested()}) {
    BOOST_CHECK(!value.IsMissing() && !value.AsNumber() && !value.AsTime(absl::UTCTimeZone()));
  }
}

BOOST_AUTO_TEST_CASE(binary_numbers_equal_their_text) {
  Random random(1);
  std::mt19937_64 bits(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int n = 0; n < kTrials; ++n) {
    const int64_t round = RoundInteger(random);
    for (const double number :
         {random.Uniform(), static_cast<double>(round), static_cast<double>(round) * 10,
          static_cast<double>(round) / 1000}) {
      RequireSameAsItsText(FieldValue::Number(number));
      RequireSameAsItsText(FieldValue::Number(static_cast<float>(number)));
    }
    const uint64_t any = bits();
    RequireSameAsItsText(FieldValue::Number(round));
    RequireSameAsItsText(FieldValue::Number(any));
    RequireSameAsItsText(FieldValue::Number(static_cast<int64_t>(any)));
    RequireSameAsItsText(FieldValue::Number(std::bit_cast<double>(any)));
    RequireSameAsItsText(FieldValue::Number(std::bit_cast<float>(static_cast<uint32_t>(any))));
  }
  for (const float edge : {0.0F, -0.0F, 1e5F, 0x1p24F, 0x1p63F, 0x1p-149F}) {
    RequireSameAsItsText(FieldValue::Number(edge));
    RequireSameAsItsText(FieldValue::Number(double{edge}));
  }
}

BOOST_AUTO_TEST_CASE(decimals_equal_their_text) {
  Random random(2);
  for (int n = 0; n < kTrials; ++n) {
    std::string bytes(random.Below(18), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random.Below(256));
    RequireSameAsItsText(FieldValue::Decimal(bytes, random.Below(81) - 40));
    RequireSameAsItsText(FieldValue::Decimal(bytes, random.Below(4)));
  }
}

BOOST_AUTO_TEST_CASE(local_times_equal_their_text_in_every_zone) {
  Random random(3);
  for (const char* name : {"UTC", "Europe/Berlin", "America/St_Johns"}) {
    const absl::TimeZone zone = ZoneNamed(name);
    for (int n = 0; n < kTrials / 10; ++n) {
      const Duration since = random.Within(random.Chance(0.1) ? kDay : 80 * 365 * kDay);
      RequireSameAsItsText(FieldValue::LocalTime(since.count(), Duration(1)), zone);
      RequireSameAsItsText(FieldValue::LocalTime(since / kDay, kDay), zone);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
