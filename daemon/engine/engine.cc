#include "daemon/engine/engine.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/state/tagged.h"
#include "daemon/log.h"

namespace cutoffd {
namespace {

constexpr const char* kKeptUntilRecord = "kept_until";
// About 1.7 million entries, which is just short of the next doubling of their hash table.
constexpr size_t kMaxUnsavedBytes = 56 << 20;

const std::string& NameOf(const Intake& intake) { return intake.GetSettings().spec.name; }

}  // namespace

Engine::Engine(const std::filesystem::path& dir, rocksdb::Env* disk) : store_(dir, disk) {
  for (const std::string& monitor : store_.Monitors())
    LoadRecord(store_.Read(monitor, kKeptUntilRecord), kKeptUntilRecord, kept_until_[monitor]);
  // A crash may have cut an Erase short.
  store_.DropLedgers([&](const std::string& monitor) { return !HasState(monitor); });
}

Engine::~Engine() { store_.Tables().StopCompactions(); }

bool Engine::HasState(const std::string& monitor) const { return kept_until_.contains(monitor); }

Intake* Engine::Find(const std::string& monitor) const {
  const auto found = std::ranges::find_if(
      intakes_, [&](const auto& intake) { return NameOf(*intake) == monitor; });
  return found == intakes_.end() ? nullptr : found->get();
}

void Engine::Configure(std::span<const MonitorSettings> monitors, const Now& now) {
  std::vector<std::unique_ptr<Intake>> next(monitors.size());
  for (size_t i = 0; i < monitors.size(); ++i) {
    const std::string& name = monitors[i].spec.name;
    const Intake* intake = Find(name);
    if (intake == nullptr) {
      next[i] = std::make_unique<Intake>(store_.Tables(), name, store_.Read(name));
      intake = next[i].get();
    }
    if (const std::optional<std::string> conflict = intake->Conflict(monitors[i])) {
      throw UsageError(fmt::format(
          "{}: when the state of monitor '{}' was stored, {}. Undo the change, or give the monitor "
          "a new name to start it afresh; the old state is kept until it expires.",
          monitors[i].location, name, *conflict));
    }
  }
  for (std::unique_ptr<Intake>& intake : intakes_) {
    const auto kept = std::ranges::find(monitors, NameOf(*intake),
                                        [](const MonitorSettings& m) { return m.spec.name; });
    if (kept != monitors.end()) next[kept - monitors.begin()] = std::move(intake);
  }
  intakes_ = std::move(next);
  for (size_t i = 0; i < monitors.size(); ++i) intakes_[i]->Configure(monitors[i], now);
}

Time Engine::NewestScore() const {
  Time newest;
  for (const auto& intake : intakes_) newest = std::max(newest, intake->GetHistory().Extent().end);
  return newest;
}

Time Engine::LatestClock() const {
  Time latest;
  for (const auto& intake : intakes_) latest = std::max(latest, intake->GetHistory().Clock());
  return latest;
}

void Engine::SetNow(const Now& now) {
  for (const auto& intake : intakes_) intake->SetNow(now);
}

std::vector<MonitorReport> Engine::Report(Refresh refresh) {
  std::vector<MonitorReport> reports;
  reports.reserve(intakes_.size());
  for (const auto& intake : intakes_) reports.push_back(intake->Report(refresh));
  return reports;
}

bool Engine::IsFull() const {
  size_t bytes = 0;
  for (const auto& intake : intakes_) bytes += intake->GetLedger().UnsavedBytes();
  return bytes >= kMaxUnsavedBytes;
}

void Engine::Checkpoint() {
  std::map<std::string, StateChanges> changes;
  std::vector<SortedFile> files;
  for (const auto& intake : intakes_) {
    StateChanges& own = changes[NameOf(*intake)];
    if (std::optional<SortedFile> file = intake->Prepare(own)) files.push_back(std::move(*file));
    SaveRecord(own, kKeptUntilRecord, kept_until_[NameOf(*intake)] = {intake->KeptUntil()});
  }
  store_.Commit(changes, std::move(files));
  for (const auto& intake : intakes_) intake->Finish();
}

void Engine::Erase(const std::string& monitor) {
  if (kept_until_.erase(monitor) > 0) store_.Erase(monitor);
}

void Engine::EraseRemovedMonitors() {
  // A removed monitor has no data of its own to age by, and the wall clock may be wrong.
  Time mark;
  for (const auto& intake : intakes_) {
    mark = std::max(mark, intake->Tracks().ExpiryMark().value_or(Time()));
  }
  std::erase_if(kept_until_, [&](const auto& stored) {
    const auto& [monitor, kept_until] = stored;
    if (kept_until.mark >= mark || Find(monitor) != nullptr) return false;
    store_.Erase(monitor);
    log::Info("deleted the expired state of the removed monitor '{}'", monitor);
    return true;
  });
}

}  // namespace cutoffd
