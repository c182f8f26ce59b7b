#include "daemon/decode/field_tree.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace cutoffd {
namespace {

Branch& Child(Branch& parent, const std::string& name) {
  const auto found = std::ranges::find(parent.children, name, &Branch::key);
  if (found != parent.children.end()) return *found;
  Branch& child = parent.children.emplace_back(Branch{.key = name});
  size_t number = 0;
  const char* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data(), end, number);
  if (parsed.ec == std::errc() && parsed.ptr == end) child.index = number;
  const size_t bytes = std::min(name.size() + 1, sizeof(child.start));
  std::memcpy(&child.start, (name + '"').data(), bytes);
  std::memset(&child.start_mask, 0xFF, bytes);
  return child;
}

}  // namespace

Branch Branch::Of(const FieldTable& fields) {
  Branch root;
  FieldTable::Slot slot = 0;
  for (const FieldTable::Field& field : fields.Fields()) {
    const bool in_body = field.path.place == FieldPath::Place::kBody;
    Branch* branch = &root;
    for (const std::string& step : in_body ? field.path.steps : std::vector{field.path.text})
      branch = &Child(*branch, step);
    branch->slot = slot++;
    branch->kind = field.kind;
  }
  return root;
}

const Branch* Branch::Find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Branch::key);
  return found == children.end() ? nullptr : &*found;
}

const Branch* Branch::At(size_t place) const {
  const auto found = std::ranges::find(children, std::optional(place), &Branch::index);
  return found == children.end() ? nullptr : &*found;
}

}  // namespace cutoffd
