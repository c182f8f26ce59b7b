#include "daemon/files/event_sorter.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <queue>
#include <stdexcept>
#include <system_error>

namespace cutoffd {
namespace {

// An event in a run's file. Its segment values follow.
struct Spilled {
  Event event;
  uint64_t value_bytes = 0;
};

struct Placed {
  EventSorter::Rank rank;
  size_t place = 0;
};

[[noreturn]] void Fail(std::string_view operation, const std::filesystem::path& path) {
  throw std::runtime_error(fmt::format("cannot {} {}: {}; TMPDIR sets the folder for such files",
                                       operation, path.string(),
                                       std::generic_category().message(errno)));
}

class Run {
 public:
  explicit Run(const std::filesystem::path& path) : path_(path), in_(path, std::ios::binary) {}

  // False at the end.
  bool Next() {
    if (!in_.read(reinterpret_cast<char*>(&current_), sizeof(current_))) {
      if (!in_.eof() || in_.gcount() > 0) Fail("read", path_);
      return false;
    }
    values_.resize(current_.value_bytes);
    if (!in_.read(values_.data(), std::ssize(values_))) Fail("read", path_);
    return true;
  }
  [[nodiscard]] const Event& GetEvent() const { return current_.event; }
  [[nodiscard]] std::string_view Values() const { return values_; }

 private:
  std::filesystem::path path_;
  std::ifstream in_;
  Spilled current_;
  std::string values_;
};

}  // namespace

void EventSorter::Add(const Event& event, std::string_view attributes) {
  ++size_;
  held_.Add(event, attributes);
  held_bytes_ += sizeof(Event) + sizeof(size_t) + 2 * sizeof(Placed) + attributes.size();
  if (held_bytes_ >= memory_bytes_) Spill();
}

void EventSorter::Clear() {
  held_ = {};
  dir_.reset();
  size_ = held_bytes_ = runs_ = 0;
}

void EventSorter::VisitHeld(const Visitor& visit) const {
  const std::span<const Event> events = held_.Events();
  std::vector<Placed> sorted(events.size());
  for (size_t i = 0; i < events.size(); ++i) sorted[i] = {order_(events[i]), i};
  // Files are often nearly in order, which a merge sort gains from.
  std::ranges::stable_sort(sorted, {}, &Placed::rank);
  for (const Placed& next : sorted) visit(events[next.place], held_.Attributes(next.place));
}

std::filesystem::path EventSorter::RunPath(size_t run) const {
  return dir_.value().Path() / std::to_string(run);
}

void EventSorter::Spill() {
  if (!dir_) dir_.emplace();
  const std::filesystem::path path = RunPath(runs_++);
  std::ofstream out(path, std::ios::binary);
  VisitHeld([&](const Event& event, std::string_view values) {
    const Spilled spilled{event, values.size()};
    out.write(reinterpret_cast<const char*>(&spilled), sizeof(spilled));
    out.write(values.data(), std::ssize(values));
  });
  out.close();
  if (!out) Fail("write", path);
  held_.Clear();
  held_bytes_ = 0;
}

void EventSorter::Visit(const Visitor& visit) {
  if (runs_ == 0) return VisitHeld(visit);
  Spill();
  held_ = {};
  std::vector<Run> runs;
  runs.reserve(runs_);
  using Head = std::pair<Rank, size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  for (size_t run = 0; run < runs_; ++run) {
    if (runs.emplace_back(RunPath(run)).Next()) heads.emplace(order_(runs[run].GetEvent()), run);
  }
  while (!heads.empty()) {
    const size_t run = heads.top().second;
    heads.pop();
    visit(runs[run].GetEvent(), runs[run].Values());
    if (runs[run].Next()) heads.emplace(order_(runs[run].GetEvent()), run);
  }
}

}  // namespace cutoffd
