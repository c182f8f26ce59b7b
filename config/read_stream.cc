#include <algorithm>
#include <filesystem>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"

// What the sections of scores and of label sources have in common.
namespace cutoffd::config {

std::string Topic(const Node& node) {
  constexpr size_t kLongestTopic = 249;
  const std::string topic = Text(node);
  const auto allowed = [](char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  };
  if (topic.size() > kLongestTopic || !std::ranges::all_of(topic, allowed)) {
    node.FailExpecting("a topic name of letters, digits, '.', '_' and '-'");
  }
  return topic;
}

Format ReadFormat(const Node& node) {
  return static_cast<Format>(
      Choice(node, {Name(Format::kJson), Name(Format::kAvro), Name(Format::kProtobuf)}));
}

std::string SchemaFile(const Node& node, const Encoding& encoding) {
  if (encoding.format == Format::kJson)
    node.Fail("this needs `format: avro` or `format: protobuf`");
  return std::filesystem::path(node.document->file).parent_path() / Text(node);
}

std::string MessageName(const Node& node, const Encoding& encoding) {
  if (encoding.format != Format::kProtobuf || encoding.schema_file.empty())
    node.Fail("this needs `format: protobuf` and a `schema` file");
  return Text(node);
}

std::vector<Condition> ReadWhere(const Node& node) {
  std::vector<Condition> conditions;
  for (const Node& entry : Entries(node)) conditions.push_back({KeyField(entry), Values(entry)});
  return conditions;
}

}  // namespace cutoffd::config
