#include "daemon/message/registry.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <set>

#include "daemon/message/registry_client.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

constexpr int64_t kSchemaNotFound = 40403;

// A plain 404 may as well come from a proxy, or from a wrong URL.
bool SaysNotFound(const RegistryReply& reply) {
  simdjson::dom::parser parser;
  int64_t code = 0;
  return reply.status == 404 &&
         parser.parse(reply.body)["error_code"].get(code) == simdjson::SUCCESS &&
         code == kSchemaNotFound;
}

void Collect(const RegistrySettings& registry, const std::string& name, const RegistryReply& reply,
             RegisteredSchema& schema, std::set<std::string>& seen) {
  if (reply.status != 200) {
    const bool refused = reply.status == 401 || reply.status == 403;
    throw std::runtime_error(fmt::format("it answers with status {} for {}{}", reply.status,
                                         Printable(name),
                                         refused ? "; check the credentials" : ""));
  }
  if (seen.size() > kMaxSchemaFiles) throw std::runtime_error("the schema has too many references");
  simdjson::dom::parser parser;
  const simdjson::dom::element json = parser.parse(reply.body);
  if (json["references"].is_array()) {
    for (const simdjson::dom::element reference : simdjson::dom::array(json["references"])) {
      const std::string own{std::string_view(reference["name"])};
      if (!seen.insert(own).second) continue;
      const std::string subject =
          PercentEncoded(std::string(std::string_view(reference["subject"])));
      const std::string path = fmt::format("/subjects/{}/versions/{}?deleted=true", subject,
                                           static_cast<int64_t>(reference["version"]));
      Collect(registry, own, AskRegistry(registry, path), schema, seen);
    }
  }
  const std::string_view type =
      json["schemaType"].is_string() ? std::string_view(json["schemaType"]) : "AVRO";
  schema.format = type == "AVRO"       ? Format::kAvro
                  : type == "PROTOBUF" ? Format::kProtobuf
                                       : Format::kJson;
  schema.texts.push_back({name, std::string(std::string_view(json["schema"]))});
}

}  // namespace

std::optional<RegisteredSchema> FetchSchema(const RegistrySettings& registry,
                                            const std::string& id) try {
  const RegistryReply reply = AskRegistry(registry, "/schemas/" + id);
  if (SaysNotFound(reply)) return std::nullopt;
  RegisteredSchema schema;
  std::set<std::string> seen;
  Collect(registry, "schemas/" + id, reply, schema, seen);
  return schema;
} catch (const simdjson::simdjson_error&) {
  throw std::runtime_error("its answer is not that of a schema registry");
}

}  // namespace cutoffd
