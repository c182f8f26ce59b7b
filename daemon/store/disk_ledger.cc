#include "daemon/store/disk_ledger.h"

#include <algorithm>
#include <utility>

#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecord = "ledger";
// More would waste less disk on expired ids, but each costs every new id a filter probe.
constexpr int kGenerationsPerRetention = 14;
// An open generation's filter is rebuilt at start, which takes about a second for each five
// million.
constexpr uint64_t kKeysToFillAGeneration = 20'000'000;
constexpr size_t kPrefetchAhead = 8;

}  // namespace

DiskLedger::DiskLedger(Database& database, std::string monitor, const StateRecords& stored)
    : database_(&database), monitor_(std::move(monitor)) {
  Contents contents;
  LoadRecord(stored, kRecord, contents);
  next_number_ = contents.next_number;
  complete_from_ = contents.complete_from;
  for (const Generation::Facts& facts : contents.generations) {
    Table* table = database.OpenTable(TableName(facts.number));
    generations_.push_back(std::make_unique<Generation>(database, table, facts));
  }
  DropUnlistedTables();
}

std::string DiskLedger::TableName(uint64_t generation) const {
  return monitor_ + '/' + std::to_string(generation);
}

void DiskLedger::DropUnlistedTables() {
  for (const std::string& name : database_->LedgerTableNames()) {
    const auto listed = [&](const auto& g) { return TableName(g->GetFacts().number) == name; };
    if (name.substr(0, name.rfind('/')) == monitor_ && std::ranges::none_of(generations_, listed)) {
      database_->DropTable(name);
    }
  }
}

void DiskLedger::QueueLookup(const Key& key, size_t count) {
  const Bloom::Line bits = Bloom::BitsOf(key);
  while (count-- > 0) {
    if (!generations_[count]->MayHold(key, bits)) continue;
    if (changed_.Find(key).empty()) lookups_[count].push_back(key);
    return;
  }
}

void DiskLedger::Fetch(std::span<const Event> events) {
  events_ = events;
  fetched_.Clear();
  lookups_.resize(generations_.size());
  for (size_t i = 0; i < events.size(); ++i) {
    const Key& ahead = events[std::min(i + kPrefetchAhead, events.size() - 1)].key;
    for (const auto& generation : generations_) generation->Prefetch(ahead);
    QueueLookup(events[i].key, generations_.size());
  }
  for (size_t place = generations_.size(); place-- > 0;) {
    std::vector<Key>& keys = lookups_[place];
    std::ranges::sort(keys, std::less());
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    generations_[place]->Read(keys, fetched_);
    for (const Key& key : keys) {
      if (fetched_.Find(key).empty()) QueueLookup(key, place);
    }
    keys.clear();
  }
}

std::string_view DiskLedger::Find(size_t place) const {
  changed_.Prefetch(events_[std::min(place + kPrefetchAhead / 2, events_.size() - 1)].key);
  const Key& key = events_[place].key;
  const std::string_view changed = changed_.Find(key);
  return changed.empty() ? fetched_.Find(key) : changed;
}

void DiskLedger::Put(const Key& key, std::string_view entry, Time time) {
  changed_.Put(key, entry);
  newest_change_ = std::max(newest_change_, time);
}

std::optional<SortedFile> DiskLedger::Prepare(std::optional<Time> mark, Duration retention,
                                              StateChanges& changes) {
  // Oldest first, or an entry's older copy would come back to life.
  while (mark && !generations_.empty() && generations_[0]->GetFacts().newest < *mark - retention) {
    complete_from_ = std::max(complete_from_, generations_[0]->GetFacts().newest + Duration(1));
    generations_.erase(generations_.begin());
  }

  std::optional<SortedFile> file;
  if (changed_.Size() > 0) {
    const Generation* open = generations_.empty() ? nullptr : generations_.back().get();
    uint64_t keys = 0;
    for (const auto& generation : generations_) keys += generation->Keys();
    if (open == nullptr ||
        open->Keys() > std::max(kKeysToFillAGeneration, keys / kGenerationsPerRetention) ||
        (mark && *mark - open->GetFacts().opened >= retention / kGenerationsPerRetention)) {
      const Generation::Facts facts{.number = next_number_++, .opened = mark.value_or(Time())};
      Table* table = database_->CreateTable(TableName(facts.number));
      generations_.push_back(std::make_unique<Generation>(*database_, table, facts));
    }
    file.emplace(generations_.back()->Write(changed_, std::exchange(newest_change_, Time())));
  }

  Contents contents{next_number_, complete_from_};
  for (const auto& generation : generations_)
    contents.generations.push_back(generation->GetFacts());
  SaveRecord(changes, kRecord, contents);
  return file;
}

void DiskLedger::Finish() {
  changed_.Clear();
  DropUnlistedTables();
  // Only now does the store know that a newer generation has taken over.
  for (size_t place = 0; place + 1 < generations_.size(); ++place) generations_[place]->Seal();
}

}  // namespace cutoffd
