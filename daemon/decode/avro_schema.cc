#include "daemon/decode/avro_schema.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/error.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

using Json = simdjson::dom::element;
using Kind = AvroType::Kind;

constexpr std::array<std::string_view, 8> kPrimitives = {"null",  "boolean", "int",   "long",
                                                         "float", "double",  "bytes", "string"};
// Timestamps in UTC need no entry: a number's unit follows from its size.
constexpr std::array<std::string_view, 7> kLogicalTypes = {"",
                                                           "decimal",
                                                           "uuid",
                                                           "date",
                                                           "local-timestamp-millis",
                                                           "local-timestamp-micros",
                                                           "local-timestamp-nanos"};

template <typename T>
T Member(Json object, const char* key, T otherwise) {
  T value{};
  return object[key].get(value) == simdjson::SUCCESS ? value : otherwise;
}

class Parser {
 public:
  explicit Parser(std::deque<AvroType>& types) : types_(&types) {}

  const AvroType* Parse(Json json, const std::string& space) {
    if (json.is_string()) return Named(json.get_string(), space);
    if (json.is_array()) {
      AvroType& type = types_->emplace_back(AvroType{Kind::kUnion});
      for (const Json branch : simdjson::dom::array(json)) {
        if (branch.is_array()) throw UsageError("a union holds a union");
        type.parts.push_back({{}, Parse(branch, space)});
      }
      return &type;
    }
    if (!json["type"].is_string()) return Parse(json["type"], space);
    const std::string_view name = json["type"];
    if (name == "array" || name == "map") {
      const AvroType* items = Parse(json[name == "map" ? "values" : "items"], space);
      return &types_->emplace_back(
          AvroType{.kind = name == "map" ? Kind::kMap : Kind::kArray, .parts = {{{}, items}}});
    }
    if (name == "record" || name == "error" || name == "enum" || name == "fixed")
      return Define(json, name, space);
    const AvroType* plain = Named(name, space);
    return plain->kind < Kind::kFixed ? &Annotate(json, types_->emplace_back(*plain)) : plain;
  }

 private:
  static AvroType& Annotate(Json json, AvroType& type) {
    const auto* logical =
        std::ranges::find(kLogicalTypes, Member<std::string_view>(json, "logicalType", ""));
    if (logical != kLogicalTypes.end())
      type.logical = static_cast<AvroType::Logical>(logical - kLogicalTypes.begin());
    type.scale = Member<int64_t>(json, "scale", 0);
    return type;
  }

  const AvroType* Named(std::string_view name, const std::string& space) {
    if (const auto* primitive = std::ranges::find(kPrimitives, name);
        primitive != kPrimitives.end()) {
      return &types_->emplace_back(AvroType{static_cast<Kind>(primitive - kPrimitives.begin())});
    }
    for (const std::string& full :
         {fmt::format("{}.{}", space, name), std::string(name), fmt::format(".{}", name)}) {
      if (const auto found = named_.find(full); found != named_.end()) return found->second;
    }
    throw UsageError(fmt::format("the type '{}' is not defined", Printable(name)));
  }

  const AvroType* Define(Json json, std::string_view kind, const std::string& outer) {
    std::string name{std::string_view(json["name"])};
    if (name.find('.') == std::string::npos)
      name = fmt::format("{}.{}", Member<std::string_view>(json, "namespace", outer), name);
    AvroType& type = Annotate(json, types_->emplace_back());
    named_[name] = &type;
    type.kind = kind == "fixed" ? Kind::kFixed : kind == "enum" ? Kind::kEnum : Kind::kRecord;
    if (type.kind == Kind::kFixed) type.size = json["size"];
    if (type.kind == Kind::kEnum) {
      for (const std::string_view symbol : simdjson::dom::array(json["symbols"]))
        type.parts.push_back({{std::string(symbol)}});
    }
    if (type.kind != Kind::kRecord) return &type;
    for (const Json field : simdjson::dom::array(json["fields"])) {
      AvroType::Part part{{std::string(std::string_view(field["name"]))},
                          Parse(field["type"], name.substr(0, name.rfind('.')))};
      if (field["aliases"].is_array()) {
        for (const std::string_view alias : simdjson::dom::array(field["aliases"]))
          part.names.emplace_back(alias);
      }
      type.parts.push_back(std::move(part));
    }
    return &type;
  }

  std::deque<AvroType>* types_;
  std::map<std::string, const AvroType*> named_;
};

}  // namespace

AvroSchema::AvroSchema(const SchemaTexts& texts) {
  Parser parser(types_);
  simdjson::dom::parser json;
  for (const auto& [name, text] : texts) {
    try {
      root_ = parser.Parse(json.parse(text), "");
    } catch (const std::exception& failure) {
      throw UsageError(
          fmt::format("{} is not an Avro schema: {}", Printable(name), failure.what()));
    }
  }
}

}  // namespace cutoffd
