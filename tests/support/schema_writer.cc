#include "tests/support/schema_writer.h"

#include <boost/core/demangle.hpp>
#include <fmt/core.h>

#include <regex>

namespace cutoffd::test {
namespace {

std::string CamelCase(std::string_view name) {
  std::string camel;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '_') continue;
    camel += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return camel;
}

}  // namespace

std::string MessageName(const std::type_info& type) {
  // Sizes, as of a rolling sum, are not part of the format.
  static const std::regex noise(R"(cutoffd::|\(anonymous namespace\)|, \d+ul|\W)");
  return std::regex_replace(boost::core::demangle(type.name()), noise, "");
}

void SchemaWriter::Add(Messages& messages, const std::string& name, Nested fields) {
  SchemaWriter writer(messages);
  fields(writer);
  if (!writer.body_.empty()) messages[name] = writer.body_;
}

size_t SchemaWriter::Begin(const Field& field, size_t /*held*/) {
  field_ = field;
  return 1;
}

void SchemaWriter::Message(const std::type_info& type, Nested fields) {
  if (!MessageName(type).starts_with("std")) {
    Add(*messages_, MessageName(type), fields);
    return Declare(MessageName(type));
  }
  // A map's entry or an inner list has no name but its field's.
  SchemaWriter inner(*messages_);
  fields(inner);
  const std::string name = CamelCase(field_.name) + "Entry";
  body_ += fmt::format("  message {} {{\n{}  }}\n", name,
                       std::regex_replace(inner.body_, std::regex(".+\n"), "  $&"));
  Declare(name);
}

void SchemaWriter::Declare(const std::string& type) {
  const char* label = field_.count == Field::Count::kRepeated   ? "repeated "
                      : field_.count == Field::Count::kOptional ? "optional "
                                                                : "";
  body_ += fmt::format("  {}{} {} = {};\n", label, type, field_.name, field_.tag);
}

}  // namespace cutoffd::test
