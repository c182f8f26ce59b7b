#include "daemon/http/questions.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <charconv>
#include <map>

#include "core/base/number.h"
#include "core/base/timestamp.h"
#include "daemon/engine/engine.h"
#include "daemon/export/page_json.h"
#include "daemon/export/report_json.h"
#include "daemon/text/json_writer.h"
#include "daemon/text/printable.h"

namespace cutoffd::http {
namespace {

std::string PercentDecoded(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view hex = text.substr(i + 1, 2);
    unsigned char byte = 0;
    if (text[i] == '%' &&
        std::from_chars(hex.begin(), hex.end(), byte, 16).ptr == hex.begin() + 2) {
      out += static_cast<char>(byte);
      i += 2;
    } else {
      out += text[i] == '+' ? ' ' : text[i];
    }
  }
  return out;
}

// An empty parameter counts as left out.
class Parameters {
 public:
  explicit Parameters(std::string_view query) {
    const std::string text(query.substr(query.empty() ? 0 : 1));
    for (const std::string& pair : std::vector<std::string>(absl::StrSplit(text, '&'))) {
      const size_t equals = std::min(pair.find('='), pair.size());
      if (equals + 1 >= pair.size()) continue;
      values_[PercentDecoded(pair.substr(0, equals))] = PercentDecoded(pair.substr(equals + 1));
    }
  }

  std::optional<std::string> Text(const std::string& name) {
    known_.push_back(name);
    const auto value = values_.extract(name);
    return value ? std::optional(value.mapped()) : std::nullopt;
  }

  auto Parsed(const std::string& name, std::string_view expected, const auto& parse) {
    const std::optional<std::string> text = Text(name);
    const auto value = text ? parse(*text) : std::nullopt;
    if (!text || value) return value;
    throw BadQuestion(
        fmt::format("`{}`: expected {}, but found '{}'", name, expected, Printable(*text)));
  }

  void RefuseTheRest() const {
    if (values_.empty()) return;
    throw BadQuestion(fmt::format("unknown parameter '{}'; the valid ones are {}",
                                  Printable(values_.begin()->first), fmt::join(known_, ", ")));
  }

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> known_;
};

std::optional<Basis> ParseBasis(const std::string& text) {
  for (const Basis basis : kBases) {
    if (text == Name(basis)) return basis;
  }
  return std::nullopt;
}

std::optional<Time> ParseTime(const std::string& text) {
  const std::optional<Time> time = ParseTimestamp(text, absl::UTCTimeZone());
  return time ? std::optional(std::min(*time, kLatestTime)) : time;
}

std::optional<double> ParseCost(const std::string& text) {
  const std::optional<double> cost = ParseNumber(text);
  return cost >= 0.0 && cost <= kMaxCost ? cost : std::nullopt;
}

Question ReadQuestion(Parameters& parameters) {
  constexpr std::string_view kATime = "Unix seconds or an ISO 8601 time";
  constexpr std::string_view kACost = "a number from 0 to 1e12";
  return {.segment = parameters.Text("segment").value_or(std::string(kAllSegmentName)),
          .basis = parameters.Parsed("basis", "observed, mature or estimated", ParseBasis),
          .from = parameters.Parsed("from", kATime, ParseTime),
          .to = parameters.Parsed("to", kATime, ParseTime),
          .point = parameters.Text("point"),
          .cost_fp = parameters.Parsed("cost_fp", kACost, ParseCost),
          .cost_fn = parameters.Parsed("cost_fn", kACost, ParseCost),
          .cost_fn_per_amount = parameters.Parsed("cost_fn_per_amount", kACost, ParseCost)};
}

Response Failure(unsigned status, std::string_view cause) {
  JsonWriter json;
  json.Object([&] { json.Key("error").Value(cause); });
  return {status, kJson, json.Finish()};
}

// `read` takes its own parameters, and gives what to ask the monitor. `write` makes JSON of that.
Response Respond(Mailbox& mailbox, std::string_view query, const auto& read,
                 const auto& write) try {
  Parameters parameters(query);
  auto errand = [monitor = parameters.Text("monitor").value_or(""),
                 ask = read(parameters)](Engine& engine) {
    const bool only = monitor.empty() && engine.Intakes().size() == 1;
    Intake* intake = only ? engine.Intakes()[0].get() : engine.Find(monitor);
    if (intake == nullptr) throw BadQuestion("`monitor` must name one of the monitors");
    return ask(*intake);
  };
  parameters.RefuseTheRest();
  const auto reply = mailbox.Ask(std::move(errand));
  return reply ? Response{200, kJson, write(*reply)}
               : Failure(503, "the engine is busy, paused or stopping; try again");
} catch (const BadQuestion& bad) {
  return Failure(400, bad.what());
}

}  // namespace

Response CurveResponse(Mailbox& mailbox, std::string_view query) {
  const auto read = [](Parameters& parameters) {
    return [question = ReadQuestion(parameters)](Intake& intake) { return intake.Ask(question); };
  };
  return Respond(mailbox, query, read,
                 [](const Inquiry& inquiry) { return AnswerJson(inquiry, AnswerTo(inquiry)); });
}

Response FlaggedResponse(Mailbox& mailbox, std::string_view query) {
  const auto read = [](Parameters& parameters) {
    return [segment = parameters.Text("segment").value_or(std::string(kAllSegmentName))](
               Intake& intake) { return intake.Hours(segment); };
  };
  return Respond(mailbox, query, read, FlaggedJson);
}

}  // namespace cutoffd::http
