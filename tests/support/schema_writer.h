#pragma once

#include <map>
#include <string>

#include "core/state/fields.h"

namespace cutoffd::test {

// Describes stored types as Protobuf messages, by reading one made-up value into every field.
class SchemaWriter final : public FieldVisitor {
 public:
  using Messages = std::map<std::string, std::string>;  // Their bodies, by name.

  // Adds the message, and those that it is made of.
  static void Add(Messages& messages, const std::string& name, Nested fields);

 private:
  explicit SchemaWriter(Messages& messages) : messages_(&messages) {}

  [[nodiscard]] bool IsReader() const override { return true; }
  size_t Begin(const Field& field, size_t held) override;
  void Integer(int64_t& /*value*/) override { Declare("sint64"); }
  void Real(double& /*value*/) override { Declare("double"); }
  void Text(std::string& /*value*/) override { Declare("string"); }
  void Message(const std::type_info& type, Nested fields) override;
  void Declare(const std::string& type);

  Messages* messages_;
  Field field_;
  std::string body_;
};

// "DiskLedgerContents" for cutoffd::DiskLedger::Contents.
[[nodiscard]] std::string MessageName(const std::type_info& type);

}  // namespace cutoffd::test
