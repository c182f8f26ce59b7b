#include "daemon/decode/protobuf_schema.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include "core/base/error.h"
#include "daemon/log.h"
#include "daemon/small_file.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

namespace fs = std::filesystem;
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
bool IsTooDeep(const std::string& text) {
  pb::io::ArrayInputStream in(text.data(), static_cast<int>(text.size()));
  FirstError ignored;
  pb::io::Tokenizer tokens(&in, &ignored);
  for (int depth = 0; tokens.Next();) {
    if (tokens.current().text == "{" && ++depth > kMaxNesting) return true;
    if (tokens.current().text == "}" && depth > 0) --depth;
  }
  return false;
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

// An import is named from the root of its tree, which is the file's folder or one above it.
std::optional<fs::path> FindImport(fs::path folder, const std::string& import) {
  for (; !fs::exists(folder / import); folder = folder.parent_path()) {
    if (folder == folder.parent_path()) return std::nullopt;
  }
  return folder / import;
}

void ReadWithImports(const fs::path& path, const std::string& name, SchemaTexts& texts,
                     std::set<std::string>& seen) {
  if (!seen.insert(name).second) return;
  if (seen.size() > kMaxSchemaFiles) Refuse(name, "there are too many imports");
  SchemaText schema{name, ReadSmallFile(path)};
  const pb::FileDescriptorProto file = Parse(schema);
  for (const std::string& import : file.dependency()) {
    if (const auto found = FindImport(fs::absolute(path).parent_path(), import)) {
      ReadWithImports(*found, import, texts, seen);
    } else if (!import.starts_with("google/") && !import.starts_with("confluent/")) {
      log::Warning(
          "{} imports {}, which is in no folder above it; fields within its types cannot be read",
          path.string(), Printable(import));
    }
  }
  texts.push_back(std::move(schema));
}

}  // namespace

SchemaTexts ReadProtoFiles(const std::string& path) {
  SchemaTexts texts;
  std::set<std::string> seen;
  ReadWithImports(path, fs::path(path).filename(), texts, seen);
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
