#include "daemon/decode/protobuf_schema.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "config/error.h"
#include "config/small_file.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

namespace pb = google::protobuf;

class FirstError final : public pb::io::ErrorCollector, public pb::DescriptorPool::ErrorCollector {
 public:
  void AddError(int line, int /*column*/, const std::string& message) override {
    if (text.empty()) text = fmt::format("line {}: {}", line + 1, message);
  }
  void AddError(const std::string& /*file*/, const std::string& element,
                const pb::Message* /*descriptor*/, ErrorLocation /*location*/,
                const std::string& message) override {
    if (text.empty()) text = fmt::format("{}: {}", element, message);
  }

  std::string text;
};

[[noreturn]] void Refuse(const std::string& name, std::string_view cause) {
  throw UsageError(
      fmt::format("{} is not a Protobuf schema: {}", Printable(name), Printable(cause)));
}

// Protobuf's parser recurses without a limit.
bool IsTooDeep(std::string_view text) {
  int depth = 0;
  return std::ranges::any_of(text, [&](char c) {
    depth = std::max(depth + (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0), 0);
    return depth > kMaxNesting;
  });
}

pb::FileDescriptorProto Parse(const SchemaText& schema) {
  const pb::LogSilencer quiet;
  pb::FileDescriptorProto file;
  std::string descriptor;
  if (schema.text.find(' ') != std::string::npos ||
      !absl::Base64Unescape(schema.text, &descriptor) || !file.ParseFromString(descriptor)) {
    if (IsTooDeep(schema.text)) Refuse(schema.name, "it is nested too deep");
    pb::io::ArrayInputStream in(schema.text.data(), static_cast<int>(schema.text.size()));
    FirstError error;
    pb::io::Tokenizer tokens(&in, &error);
    pb::compiler::Parser parser;
    parser.RecordErrorsTo(&error);
    file.Clear();
    if (!parser.Parse(&tokens, &file)) Refuse(schema.name, error.text);
  }
  file.set_name(schema.name);
  return file;
}

void Build(const pb::FileDescriptorProto& file, pb::DescriptorPool& pool) {
  for (const std::string& import : file.dependency()) {
    const pb::FileDescriptor* own = pb::DescriptorPool::generated_pool()->FindFileByName(import);
    if (own == nullptr || pool.FindFileByName(import) != nullptr) continue;
    pb::FileDescriptorProto copy;
    own->CopyTo(&copy);
    Build(copy, pool);
  }
  FirstError error;
  if (pool.BuildFileCollectingErrors(file, &error) == nullptr) Refuse(file.name(), error.text);
}

void ReadWithImports(const std::filesystem::path& root, const std::string& name, SchemaTexts& texts,
                     std::set<std::string>& seen) {
  if (!seen.insert(name).second) return;
  if (seen.size() > kMaxSchemaFiles) Refuse(name, "there are too many imports");
  SchemaText schema{name, ReadSmallFile(root / name)};
  const pb::FileDescriptorProto file = Parse(schema);
  for (const std::string& import : file.dependency()) {
    if (std::filesystem::exists(root / import)) ReadWithImports(root, import, texts, seen);
  }
  texts.push_back(std::move(schema));
}

}  // namespace

SchemaTexts ReadProtoFiles(const std::string& path) {
  SchemaTexts texts;
  std::set<std::string> seen;
  ReadWithImports(std::filesystem::path(path).parent_path(), std::filesystem::path(path).filename(),
                  texts, seen);
  return texts;
}

const pb::FileDescriptor& BuildProtoFiles(const SchemaTexts& texts, pb::DescriptorPool& pool) {
  pool.AllowUnknownDependencies();
  for (const SchemaText& schema : texts) {
    if (pool.FindFileByName(schema.name) == nullptr) Build(Parse(schema), pool);
  }
  return *pool.FindFileByName(texts.back().name);
}

}  // namespace cutoffd
