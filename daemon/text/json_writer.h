#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/time.h"

namespace cutoffd {

// RapidJSON's writer, with our rules for values: what is undefined is null, times are Unix seconds,
// and whole numbers have no fraction.
class JsonWriter {
 public:
  void Value(std::string_view text) { writer_.String(text.data(), Length(text)); }
  void Value(const char* text) { Value(std::string_view(text)); }
  void Value(bool truth) { writer_.Bool(truth); }
  void Value(int64_t number) { writer_.Int64(number); }
  void Value(Time time) { Value(UnixSeconds(time)); }
  void Value(double number) {
    if (!std::isfinite(number)) {
      writer_.Null();
    } else if (number == std::floor(number) && std::abs(number) < 1e15) {
      writer_.Int64(static_cast<int64_t>(number));
    } else {
      writer_.Double(number);
    }
  }
  template <typename T>
  void Value(const std::optional<T>& value) {
    value ? Value(*value) : Null();
  }
  void Value(std::monostate /*nothing*/) { Null(); }
  void ValueOrNull(std::string_view text) { text.empty() ? Null() : Value(text); }
  void Null() { writer_.Null(); }
  // An object that another writer has finished.
  void Raw(std::string_view object) {
    writer_.RawValue(object.data(), object.size(), rapidjson::kObjectType);
  }
  void Values(const auto& items) {
    Array(items, [&](const auto& item) { Value(item); });
  }

  JsonWriter& Key(std::string_view key) {
    writer_.Key(key.data(), Length(key));
    return *this;
  }
  void Object(const auto& write_members) {
    writer_.StartObject();
    write_members();
    writer_.EndObject();
  }
  // Writes null if there is no value.
  template <typename T>
  void ObjectOf(const std::optional<T>& value, const auto& write_members) {
    value ? Object([&] { write_members(*value); }) : Null();
  }
  void Array(const auto& items, const auto& write_item) {
    writer_.StartArray();
    for (const auto& item : items) write_item(item);
    writer_.EndArray();
  }
  void Objects(const auto& items, const auto& write_members) {
    Array(items, [&](const auto& item) { Object([&] { write_members(item); }); });
  }

  [[nodiscard]] std::string Finish() const {
    return std::string(buffer_.GetString(), buffer_.GetSize()) + '\n';
  }

 private:
  static rapidjson::SizeType Length(std::string_view text) {
    return static_cast<rapidjson::SizeType>(text.size());
  }

  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace cutoffd
