#include "core/state/tagged.h"

#include <fmt/core.h>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <bit>
#include <stdexcept>

namespace cutoffd {
namespace {

using protozero::pbf_wire_type;

class Encoder final : public FieldVisitor {
 public:
  explicit Encoder(std::string& bytes) : out_(bytes) {}

 private:
  [[nodiscard]] bool IsReader() const override { return false; }
  size_t Begin(const Field& field, size_t held) override {
    field_ = field;
    return held;
  }
  // A lone zero goes without saying.
  [[nodiscard]] bool Omits(bool is_zero) const {
    return is_zero && field_.count == Field::Count::kOne;
  }

  void Integer(int64_t& value) override {
    if (!Omits(value == 0)) out_.add_sint64(field_.tag, value);
  }
  void Real(double& value) override {
    if (!Omits(std::bit_cast<uint64_t>(value) == 0)) out_.add_double(field_.tag, value);
  }
  void Text(std::string& value) override {
    if (!Omits(value.empty())) out_.add_string(field_.tag, value);
  }
  void Message(const std::type_info& /*type*/, Nested fields) override {
    nested_.clear();
    Encoder inner(nested_);
    fields(inner);
    Text(nested_);
  }

  protozero::pbf_writer out_;
  Field field_;
  std::string nested_;
};

class Decoder final : public FieldVisitor {
 public:
  // `current` is kept at the name of the field being read, for errors.
  Decoder(std::string_view bytes, std::string_view& current)
      : message_(bytes.data(), bytes.size()), current_(&current) {}

 private:
  [[nodiscard]] bool IsReader() const override { return true; }
  size_t Begin(const Field& field, size_t /*held*/) override {
    *current_ = field.name;
    tag_ = field.tag;
    rest_ = message_;
    size_t count = 0;
    if (field.count == Field::Count::kOne) return 1;
    for (protozero::pbf_reader in = message_; in.next(tag_); in.skip()) ++count;
    return count;
  }
  // False if the field has no more values.
  [[nodiscard]] bool Next(pbf_wire_type type) {
    if (!rest_.next(tag_)) return false;
    if (rest_.wire_type() != type) throw protozero::unknown_pbf_wire_type_exception();
    return true;
  }
  [[nodiscard]] std::string_view NextBytes() {
    if (!Next(pbf_wire_type::length_delimited)) return {};
    const protozero::data_view bytes = rest_.get_view();
    return {bytes.data(), bytes.size()};
  }

  void Integer(int64_t& value) override {
    value = Next(pbf_wire_type::varint) ? rest_.get_sint64() : 0;
  }
  void Real(double& value) override {
    value = Next(pbf_wire_type::fixed64) ? rest_.get_double() : 0;
  }
  void Text(std::string& value) override { value = NextBytes(); }
  void Message(const std::type_info& /*type*/, Nested fields) override {
    Decoder inner(NextBytes(), *current_);
    fields(inner);
  }

  protozero::pbf_reader message_;
  protozero::pbf_reader rest_;  // After the values of the field that have been read.
  uint32_t tag_ = 0;
  std::string_view* current_;
};

}  // namespace

std::string EncodeFields(FieldVisitor::Nested fields) {
  std::string bytes;
  Encoder encoder(bytes);
  fields(encoder);
  return bytes;
}

void DecodeFields(std::string_view record, std::string_view bytes, FieldVisitor::Nested fields) {
  std::string_view field;
  try {
    Decoder decoder(bytes, field);
    fields(decoder);
  } catch (const protozero::exception&) {
    throw std::runtime_error(
        fmt::format("the state is damaged: the record `{}` cannot be read at its field `{}`",
                    record.substr(0, record.find(kNameSeparator)), field));
  }
}

}  // namespace cutoffd
