#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cutoffd {

// Where in a record a value is.
struct FieldPath {
  enum class Place : uint8_t { kBody, kKafkaKey, kKafkaTimestamp, kKafkaHeader };

  std::string text;  // As spelled in the config.
  Place place = Place::kBody;
  // In the body: keys and array indexes, outermost first. For a header: its name.
  std::vector<std::string> steps;

  // A top-level key, whatever characters it holds.
  [[nodiscard]] static FieldPath Named(const std::string& key) {
    return {key, Place::kBody, {key}};
  }
  // Of these keys, spelled so that Parse gives them back.
  [[nodiscard]] static FieldPath Of(std::vector<std::string> steps);
  // A dotted path, a JSON Pointer, `kafka:key`, `kafka:timestamp` or `kafka:header:NAME`.
  [[nodiscard]] static std::optional<FieldPath> Parse(std::string_view text);
};

}  // namespace cutoffd
