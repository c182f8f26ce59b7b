#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "core/base/time.h"

// A stored type declares its fields once, each with a tag and a name:
//
//   void Fields(FieldVisitor& field) {
//     field(1, "events", events_);
//     field(2, "since", since_);
//   }
//
// That one list writes it, reads it, and gives its message in docs/state.proto. The rules are
// Protobuf's. A tag is for ever: once released, it keeps its type and meaning, and is not used
// again when its field is removed. A field that a record lacks reads as zero or empty, and one that
// the reader lacks is passed over. So adding or removing a field needs no migration.
//
// A field is a number, a time, a duration, a string or a stored type; or an optional value, list or
// map of those.
namespace cutoffd {

class FieldVisitor {
 public:
  struct Field {
    enum class Count : uint8_t { kOne, kOptional, kRepeated };

    uint32_t tag = 0;
    std::string_view name;
    Count count = Count::kOne;
  };
  using Nested = absl::FunctionRef<void(FieldVisitor&)>;

  FieldVisitor() = default;
  FieldVisitor(const FieldVisitor&) = delete;
  FieldVisitor& operator=(const FieldVisitor&) = delete;
  virtual ~FieldVisitor() = default;

  template <typename T>
  void operator()(uint32_t tag, std::string_view name, T& value) {
    if constexpr (kIsOptional<T>) {
      if (Begin({tag, name, Field::Count::kOptional}, value ? 1 : 0) == 0) return value.reset();
      if (!value) value = typename T::value_type{};
      Visit(*value);
    } else if constexpr (kIsMap<T>) {
      VisitMap(Begin({tag, name, Field::Count::kRepeated}, value.size()), value);
    } else if constexpr (kIsList<T>) {
      VisitList(Begin({tag, name, Field::Count::kRepeated}, value.size()), value);
    } else {
      Begin({tag, name}, 1);
      Visit(value);
    }
  }

 protected:
  // Whether it gives fields their values, rather than taking them.
  [[nodiscard]] virtual bool IsReader() const = 0;
  // Gives the number of values that the field is to have, of which it now has `held`. Each is then
  // visited in turn by one of the four below.
  virtual size_t Begin(const Field& field, size_t held) = 0;
  virtual void Integer(int64_t& value) = 0;
  virtual void Real(double& value) = 0;
  virtual void Text(std::string& value) = 0;
  virtual void Message(const std::type_info& type, Nested fields) = 0;

 private:
  template <typename T>
  static constexpr bool kIsOptional = requires(T value) { value.has_value(); };
  template <typename T>
  static constexpr bool kIsMap = requires(T map) { map.key_comp(); };
  template <typename T>
  static constexpr bool kIsList =
      !std::is_same_v<T, std::string> && requires(T value) { value.begin(); };

  template <typename T>
  void Visit(T& value) {
    if constexpr (std::is_same_v<T, double>) {
      Real(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      Text(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto number = static_cast<int64_t>(value);
      Integer(number);
      value = static_cast<T>(number);
    } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, Duration>) {
      int64_t microseconds = (value - T()).count();
      Integer(microseconds);
      value = T(Duration(microseconds));
    } else {
      Message(typeid(T), [&](FieldVisitor& field) { FieldsOf(value, field); });
    }
  }

  template <typename T>
  static void FieldsOf(T& value, FieldVisitor& field) {
    if constexpr (kIsList<T>) {
      field(1, "items", value);  // Protobuf has no list of lists.
    } else if constexpr (std::is_same_v<T, Span>) {
      field(1, "start", value.start);
      field(2, "end", value.end);
    } else {
      value.Fields(field);
    }
  }

  template <typename List>
  void VisitList(size_t count, List& list) {
    if constexpr (requires { list.resize(count); }) list.resize(count);
    for (auto item = list.begin(); item != list.end() && count-- > 0; ++item) Visit(*item);
  }

  template <typename Map>
  void VisitMap(size_t count, Map& map) {
    // `value_of` is called once the key is known.
    const auto visit_entry = [&](Map::key_type key, const auto& value_of) {
      Message(typeid(typename Map::value_type), [&](FieldVisitor& field) {
        field(1, "key", key);
        field(2, "value", value_of(key));
      });
    };
    if (IsReader()) {
      map.clear();
      while (count-- > 0) visit_entry({}, [&](const auto& key) -> auto& { return map[key]; });
    } else {
      for (auto& entry : map)
        visit_entry(entry.first, [&](const auto&) -> auto& { return entry.second; });
    }
  }
};

}  // namespace cutoffd
