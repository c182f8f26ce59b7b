#include "core/base/timestamp.h"

#include <charconv>
#include <cmath>

#include "core/base/invariant.h"
#include "core/base/number.h"

// absl::ParseTime needs a format for each spelling, and takes longer than the rest of an event.
namespace cutoffd {
namespace {

template <typename Number>
Number ToMicroseconds(Number time) {
  if (time < Number{100'000'000'000}) return time * 1'000'000;
  if (time < Number{100'000'000'000'000}) return time * 1'000;
  return time < Number{100'000'000'000'000'000} ? time : time / 1'000;
}

std::optional<Time> ParseUnixTime(std::string_view text) {
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), whole);
  if (error == std::errc() && end == text.end()) return FromUnixTime(whole);
  const std::optional<double> number = ParseNumber(text);
  return number ? FromUnixTime(*number) : std::nullopt;
}

class IsoCursor {
 public:
  explicit IsoCursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool Finished() const { return valid_ && rest_.empty(); }
  [[nodiscard]] bool AtDigit() const {
    return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
  }

  // Passes one of the characters, if it is next.
  bool Skip(std::string_view any) {
    const bool found = !rest_.empty() && any.find(rest_[0]) != std::string_view::npos;
    if (found) rest_.remove_prefix(1);
    return found;
  }
  void Expect(std::string_view any) { valid_ = Skip(any) && valid_; }

  int Number(int digits, int highest) {
    int value = 0;
    for (; digits > 0 && AtDigit(); --digits) value = value * 10 + Digit();
    valid_ = valid_ && digits == 0 && value <= highest;
    return value;
  }

  Duration Fraction() {
    valid_ = valid_ && AtDigit();
    int micros = 0;
    for (int unit = 100'000; AtDigit(); unit /= 10) micros += unit * Digit();
    return Duration(micros);
  }

  // In seconds east of UTC.
  std::optional<int> Offset() {
    Skip(" ");
    if (rest_ == "UTC" || rest_ == "Z" || rest_ == "z") {
      rest_ = {};
      return 0;
    }
    const bool west = rest_.starts_with('-');
    if (!Skip("+-")) return std::nullopt;
    int seconds = Number(2, 23) * 3600;
    if (Skip(":") || AtDigit()) seconds += Number(2, 59) * 60;
    return west ? -seconds : seconds;
  }

 private:
  int Digit() {
    const int digit = rest_[0] - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool valid_ = true;
};

std::optional<Time> ParseIso(std::string_view text, absl::TimeZone zone) {
  IsoCursor in(text);
  const int year = in.Number(4, 9999);
  in.Expect("-/");
  const int month = in.Number(2, 12);
  in.Expect("-/");
  const int day = in.Number(2, 31);
  int seconds = 0;
  Duration fraction{};
  std::optional<int> offset;
  if (in.Skip("Tt ")) {
    seconds = in.Number(2, 23) * 3600;
    in.Expect(":");
    seconds += in.Number(2, 59) * 60;
    if (in.Skip(":")) {
      seconds += in.Number(2, 60);
      if (in.Skip(".,")) fraction = in.Fraction();
    }
    offset = in.Offset();
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!in.Finished() || !date.ok()) return std::nullopt;

  const Time time =
      std::chrono::sys_days(date) + std::chrono::seconds(seconds - offset.value_or(0)) + fraction;
  if (!offset) return FromLocalTime(time.time_since_epoch(), zone);
  return time < Time() ? std::nullopt : std::optional(time);
}

}  // namespace

std::optional<Time> FromUnixTime(int64_t count) {
  if (count < 0) return std::nullopt;
  return Time(Duration(ToMicroseconds(count)));
}

std::optional<Time> FromUnixTime(double count) {
  constexpr double kLargest = 1e19;  // In nanoseconds, the year 2286.
  if (count < 0 || count > kLargest) return std::nullopt;
  return Time(Duration(std::llround(ToMicroseconds(count))));
}

std::optional<Time> FromLocalTime(Duration since_epoch, absl::TimeZone zone) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(since_epoch);
  const absl::Time instant = absl::FromCivil(absl::CivilSecond(1970) + seconds.count(), zone);
  const Time time(std::chrono::seconds(absl::ToUnixSeconds(instant)) + (since_epoch - seconds));
  return time < Time() ? std::nullopt : std::optional(time);
}

std::optional<Time> ParseTimestamp(std::string_view text, absl::TimeZone zone) {
  const bool is_date = text.size() >= 10 && (text[4] == '-' || text[4] == '/');
  return is_date ? ParseIso(text, zone) : ParseUnixTime(text);
}

absl::TimeZone ZoneNamed(const std::string& name) {
  absl::TimeZone zone;
  Invariant(absl::LoadTimeZone(name, &zone), "the config holds only known time zones");
  return zone;
}

}  // namespace cutoffd
