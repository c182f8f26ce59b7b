#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

// A score's attributes are the values of varying size that travel beside its Event, end to end in
// one string, so that a batch of events needs no allocation for each. They are, in order:
//
//   - for each of the spec's segment fields, its value;
//   - for each point whose threshold varies, the value that it goes by or the threshold itself.
//
// A label has none.
namespace cutoffd {

class AttributeWriter {
 public:
  explicit AttributeWriter(std::string& attributes) : out_(attributes) {}

  void AddText(std::string_view value) { out_.Text(value); }
  void AddNumber(std::optional<double> value) {
    out_.Unsigned(value ? 1 : 0);
    if (value) out_.Fixed(std::bit_cast<uint64_t>(*value), sizeof(double));
  }

 private:
  ByteWriter out_;
};

class AttributeReader {
 public:
  explicit AttributeReader(std::string_view attributes) : in_(attributes) {}

  [[nodiscard]] bool Done() const { return in_.Done(); }
  std::string_view Text() { return in_.Text(); }
  std::optional<double> Number() {
    if (in_.Unsigned() == 0) return std::nullopt;
    return std::bit_cast<double>(in_.Fixed(sizeof(double)));
  }
  // Passes the next `count` texts, and gives them as attributes of their own.
  std::string_view Texts(size_t count) {
    const std::string_view rest = in_.Rest();
    while (count-- > 0) Text();
    return rest.substr(0, rest.size() - in_.Rest().size());
  }

 private:
  ByteReader in_;
};

}  // namespace cutoffd
