#include "daemon/decode/protobuf.h"

#include <fmt/format.h>

#include <map>

#include "core/base/error.h"
#include "daemon/decode/field_tree.h"
#include "daemon/decode/protobuf_schema.h"
#include "daemon/decode/protobuf_value.h"

// A dynamic message would take longer than JSON does. So this walks the wire format, by a plan of
// the wanted fields.
namespace cutoffd {
namespace {

namespace pb = google::protobuf;
using proto::Field;
using proto::kDelimited;
using proto::Member;
using proto::TakeValue;
using proto::WellKnownType;

// One wanted field, item of a repeated one, or value of a map.
struct WantedField {
  const Field* field = nullptr;  // For a map, that of its values.
  const Branch* branch = nullptr;
  uint64_t number = 0;
  uint64_t wire_type = 0;
  WellKnownType known = WellKnownType::kNone;
  std::optional<size_t> index;
  const Field* map_key = nullptr;
  bool zero_if_absent = false;
  std::vector<WantedField> children;
  size_t seen = 0;  // Items so far, in the message being read.
};

std::vector<WantedField> PlanOf(const pb::Descriptor& message, const Branch& parent) {
  std::vector<WantedField> plan;
  const auto add = [&](const Field& outer, const Field& field,
                       const Branch& branch) -> WantedField& {
    plan.push_back({&field, &branch, static_cast<uint64_t>(outer.number()),
                    proto::WireTypeOf(field), proto::WellKnownTypeOf(field)});
    if (field.type() == Field::TYPE_MESSAGE)
      plan.back().children = PlanOf(*field.message_type(), branch);
    return plan.back();
  };
  for (const Branch& branch : parent.children) {
    const Field* field = message.FindFieldByName(branch.key);
    if (field == nullptr) field = message.FindFieldByCamelcaseName(branch.key);
    if (field == nullptr) continue;
    if (!field->is_repeated()) {
      // proto3 does not send a zero. No weight, threshold or time is ever meant to be one.
      add(*field, *field, branch).zero_if_absent =
          !field->has_presence() && branch.kind < FieldTable::Kind::kOptionalNumber;
      continue;
    }
    for (const Branch& item : branch.children) {
      if (field->is_map()) {
        add(*field, *field->message_type()->map_value(), item).map_key =
            field->message_type()->map_key();
      } else if (item.index) {
        add(*field, *field, item).index = item.index;
      }
    }
  }
  return plan;
}

class Walk {
 public:
  explicit Walk(Record& record) : record_(&record) {}

  bool Message(std::string_view bytes, std::vector<WantedField>& plan) {
    for (WantedField& wanted : plan) wanted.seen = 0;
    Wire in(bytes);
    while (!in.Done()) {
      const uint64_t tag = in.Varint();
      const std::string_view value = TakeValue(in, tag & 7U);
      if (tag >> 3U == 0 || in.Failed()) return false;
      for (WantedField& wanted : plan) {
        if (wanted.number == tag >> 3U && !Occurrence(wanted, tag & 7U, value)) return false;
      }
    }
    for (WantedField& wanted : plan) {
      if (wanted.seen == 0 && wanted.zero_if_absent) Value(wanted, {});
    }
    return true;
  }

 private:
  bool Occurrence(WantedField& wanted, uint64_t wire_type, std::string_view bytes) {
    if (wanted.map_key != nullptr) {
      TextBuffer key;
      return wire_type == kDelimited &&
             (proto::ScalarValue(*wanted.map_key, Member(bytes, 1)).AsText(key) !=
                  wanted.branch->key ||
              Value(wanted, Member(bytes, 2)));
    }
    if (wire_type == wanted.wire_type) {
      const size_t place = wanted.seen++;
      return place != wanted.index.value_or(place) || Value(wanted, bytes);
    }
    if (!wanted.index || wire_type != kDelimited) return false;
    Wire packed(bytes);
    while (!packed.Done())
      Occurrence(wanted, wanted.wire_type, TakeValue(packed, wanted.wire_type));
    return !packed.Failed();
  }

  bool Value(WantedField& wanted, std::string_view bytes) {
    const bool nested = wanted.field->type() == Field::TYPE_MESSAGE;
    if (const auto slot = wanted.branch->slot) {
      record_->values[*slot] = nested ? proto::MessageValue(wanted.known, *wanted.field, bytes)
                                      : proto::ScalarValue(*wanted.field, bytes);
    }
    return !nested || Message(bytes, wanted.children);
  }

  Record* record_;
};

void ListMessage(const pb::Descriptor& message, std::vector<std::string>& steps,
                 std::vector<FieldPath>& paths, size_t& steps_left) {
  for (int i = 0; i < message.field_count() && steps_left > 0; ++i) {
    const Field& field = *message.field(i);
    --steps_left;
    if (field.is_repeated()) continue;
    steps.push_back(field.name());
    if (field.type() != Field::TYPE_MESSAGE ||
        proto::WellKnownTypeOf(field) != WellKnownType::kNone) {
      paths.push_back(FieldPath::Of(steps));
    } else if (steps.size() < kMaxListedDepth) {
      ListMessage(*field.message_type(), steps, paths, steps_left);
    }
    steps.pop_back();
  }
}

class ProtobufReader final : public Reader {
 public:
  ProtobufReader(const SchemaTexts& schemas, const FieldTable& fields)
      : file_(&BuildProtoFiles(schemas, pool_)),
        root_(Branch::Of(fields)),
        slots_(fields.Fields().size()) {}

  // Records then have no indexes. False if there is no such message.
  bool Fix(const std::string& name) {
    only_ = name.empty() && file_->message_type_count() > 0 ? file_->message_type(0)
                                                            : pool_.FindMessageTypeByName(name);
    if (only_ == nullptr) only_ = file_->FindMessageTypeByName(name);
    return only_ != nullptr;
  }

  std::optional<Fault> Read(std::string_view bytes, Record& record) override {
    Wire in(bytes);
    const pb::Descriptor* type = TypeOf(in);
    if (type == nullptr) return Fault{.value = "it names no message of its Protobuf schema"};
    const auto [plan, added] = plans_.try_emplace(type);
    if (added) plan->second = PlanOf(*type, root_);
    record.Clear(slots_);
    if (Walk(record).Message(in.Rest(), plan->second)) return std::nullopt;
    return Fault{.value = "it does not follow its Protobuf schema"};
  }

  std::vector<FieldPath> List(std::string_view bytes) override {
    Wire in(bytes);
    std::vector<std::string> steps;
    std::vector<FieldPath> paths;
    size_t steps_left = kMaxListedFields;
    if (const pb::Descriptor* type = TypeOf(in)) ListMessage(*type, steps, paths, steps_left);
    return paths;
  }

 private:
  const pb::Descriptor* TypeOf(Wire& in) const {
    const auto item = [](const auto& parent, int64_t place, auto count, auto at) {
      return place >= 0 && place < (parent.*count)() ? (parent.*at)(static_cast<int>(place))
                                                     : nullptr;
    };
    // No message begins with a zero byte, so with a local schema that is a registry's frame.
    if (only_ != nullptr && !in.Rest().starts_with('\0')) return only_;
    if (only_ != nullptr) in.Take(5);
    // A lone 0 is short for the first message.
    const int64_t indexes = in.Zigzag();
    const pb::Descriptor* type =
        item(*file_, indexes == 0 ? 0 : in.Zigzag(), &pb::FileDescriptor::message_type_count,
             &pb::FileDescriptor::message_type);
    for (int64_t n = 1; n < indexes && type != nullptr; ++n)
      type = item(*type, in.Zigzag(), &pb::Descriptor::nested_type_count,
                  &pb::Descriptor::nested_type);
    if (in.Failed() || indexes < 0) return nullptr;
    return type != nullptr ? type : only_;
  }

  pb::DescriptorPool pool_;
  const pb::FileDescriptor* file_;
  const pb::Descriptor* only_ = nullptr;
  Branch root_;
  size_t slots_;
  std::map<const pb::Descriptor*, std::vector<WantedField>> plans_;
};

}  // namespace

std::unique_ptr<Reader> MakeIndexedProtobufReader(const SchemaTexts& schemas,
                                                  const FieldTable& fields) {
  return std::make_unique<ProtobufReader>(schemas, fields);
}

std::unique_ptr<Reader> MakeProtobufReader(const std::string& file, const std::string& message,
                                           const FieldTable& fields) {
  auto reader = std::make_unique<ProtobufReader>(ReadProtoFiles(file), fields);
  if (!reader->Fix(message)) throw UsageError(fmt::format("{} has no message '{}'", file, message));
  return reader;
}

}  // namespace cutoffd
