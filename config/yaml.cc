#include "config/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

namespace cutoffd::config {
namespace {

// Aliases can make a small document endless or enormous.
constexpr int kMaxDepth = 32;
constexpr size_t kMaxNodes = 100'000;
constexpr size_t kMaxBytes = 16 << 20;

std::string ExpandVariables(const Node& node) {
  std::string out;
  std::string_view rest = node.written;
  for (size_t at = 0; (at = rest.find("${")) != std::string_view::npos;) {
    if (at > 0 && rest[at - 1] == '$') {
      out.append(rest.substr(0, at)).push_back('{');
      rest.remove_prefix(at + 2);
      continue;
    }
    const size_t end = rest.find('}', at);
    if (end == std::string_view::npos) node.Fail("'${' has no closing '}'; write '$${' for text");
    const std::string name(rest.substr(at + 2, end - at - 2));
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) node.Fail(fmt::format("the environment variable {} is not set", name));
    out.append(rest.substr(0, at)).append(value);
    rest.remove_prefix(end + 1);
  }
  return out.append(rest);
}

class Converter {
 public:
  // `node` already has its key, path and line.
  void Fill(Node& node, const YAML::Node& yaml, int depth) {
    if (depth > kMaxDepth) node.Fail(fmt::format("nested more than {} deep", kMaxDepth));
    bytes_ += node.path.size() + yaml.Scalar().size();
    if (++nodes_ > kMaxNodes || bytes_ > kMaxBytes) {
      node.Fail(
          fmt::format("with its aliases expanded, the config has more than {} values or {} MiB",
                      kMaxNodes, kMaxBytes >> 20U));
    }
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::kScalar;
      node.written = yaml.Scalar();
      node.text = ExpandVariables(node);
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::kList;
      for (const YAML::Node& item : yaml) {
        Node child{.path = fmt::format("{}[{}]", node.path, node.children.size()),
                   .line = item.IsNull() ? node.line : item.Mark().line + 1,
                   .document = node.document};
        Fill(child, item, depth + 1);
        node.children.push_back(std::move(child));
      }
    } else if (yaml.IsMap()) {
      FillMap(node, yaml, depth);
    }
  }

 private:
  void FillMap(Node& node, const YAML::Node& yaml, int depth) {
    node.kind = Node::Kind::kMap;
    std::set<std::string> keys;
    std::vector<Node> merged;
    for (const auto& pair : yaml) {
      // The key's line: an empty value's mark points at the next token, and an alias's at its
      // anchor.
      Node child{.key = pair.first.Scalar(),
                 .path = node.path,
                 .line = pair.first.Mark().line + 1,
                 .document = node.document};
      if (!pair.first.IsScalar()) child.Fail("a key must be plain text");
      if (child.key != "<<") child.path += (node.path.empty() ? "" : ".") + child.key;
      if (!keys.insert(child.key).second) {
        const Node* first = node.Find(child.key);
        child.Fail(fmt::format("repeated key '{}'; it is first on line {}", child.key,
                               (first != nullptr ? first : &node)->line));
      }
      Fill(child, pair.second, depth + 1);
      if (child.key != "<<") {
        node.children.push_back(std::move(child));
      } else if (child.kind == Node::Kind::kList) {
        merged = std::move(child.children);
      } else {
        merged.push_back(std::move(child));
      }
    }
    for (Node& map : merged) {
      if (map.kind != Node::Kind::kMap) map.FailExpecting("a map after '<<'");
      for (Node& child : map.children) {
        if (keys.insert(child.key).second) node.children.push_back(std::move(child));
      }
    }
  }

  size_t nodes_ = 0;
  size_t bytes_ = 0;
};

// At a stray comma yaml-cpp finds one empty document after another, until memory runs out.
class StallCheck final : public YAML::EventHandler {
 public:
  static void Run(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    StallCheck check;
    while (parser.HandleNextDocument(check)) {
    }
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == last_start_) throw YAML::ParserException(mark, "stray punctuation");
    last_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int last_start_ = -1;
};

}  // namespace

Node ParseYaml(const std::string& text, const std::string& file) {
  Node root{.document = std::make_shared<Document>(Document{.file = file})};
  std::vector<YAML::Node> documents;
  try {
    StallCheck::Run(text);
    documents = YAML::LoadAll(text);
  } catch (const YAML::DeepRecursion& error) {
    root.line = error.mark.line + 1;
    root.Fail(fmt::format("nested more than {} deep", kMaxDepth));
  } catch (const YAML::Exception& error) {
    root.line = error.mark.line + 1;
    root.Fail("not valid YAML: " + error.msg);
  }
  bool filled = false;
  for (const YAML::Node& document : documents) {
    if (document.IsNull()) continue;
    root.line = document.Mark().line + 1;
    if (filled) root.Fail("a second YAML document starts here; the config must be one");
    Converter().Fill(root, document, 0);
    filled = true;
  }
  return root;
}

}  // namespace cutoffd::config
