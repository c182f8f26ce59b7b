#include "daemon/store/generation.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace cutoffd {
namespace {

// It sorts after every key.
constexpr std::string_view kFilterRecord = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
constexpr uint64_t kLeastRoom = 1 << 16;

// Big-endian, so that the table's order is that of Key.
class KeyBytes {
 public:
  explicit KeyBytes(const Key& key) : words_(Swapped(key.words)) {}
  [[nodiscard]] std::string_view View() const {
    return {reinterpret_cast<const char*>(words_.data()), sizeof(words_)};
  }
  static Key Parse(std::string_view bytes) {
    Key key;
    std::memcpy(key.words.data(), bytes.data(), sizeof(key.words));
    return {Swapped(key.words)};
  }

 private:
  static std::array<uint32_t, 3> Swapped(std::array<uint32_t, 3> words) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
    return words;
  }

  std::array<uint32_t, 3> words_;
};

}  // namespace

Generation::Generation(Database& database, Table* table, const Facts& facts)
    : database_(&database), table_(table), facts_(facts) {
  database.Read(table, std::array{kFilterRecord}, [&](size_t, std::string_view stored) {
    filters_.emplace_back(stored);
    sealed_ = true;
  });
  keys_ = database.CountKeys(table);
  if (sealed_ || keys_ == 0) return;
  room_ = keys_ / 2;
  filters_.push_back(ScanKeys(keys_ + room_));
}

Bloom Generation::ScanKeys(uint64_t capacity) const {
  Bloom filter(capacity);
  database_->Scan(table_, "", [&](std::string_view key, std::string_view) {
    Invariant(key.size() == sizeof(Key), "a generation holds only ids until it is sealed");
    filter.Add(KeyBytes::Parse(key));
  });
  return filter;
}

void Generation::Read(std::span<const Key> keys, EntryMap& found) const {
  const std::vector<KeyBytes> bytes(keys.begin(), keys.end());
  std::vector<std::string_view> views(keys.size());
  std::ranges::transform(bytes, views.begin(), &KeyBytes::View);
  database_->Read(table_, views,
                  [&](size_t i, std::string_view entry) { found.Put(keys[i], entry); });
}

SortedFile Generation::Write(const EntryMap& entries, Time newest) {
  Invariant(!IsClosed(), "a sealed generation does not change");
  facts_.newest = std::max(facts_.newest, newest);
  keys_ += entries.Size();
  if (room_ < entries.Size()) {
    room_ = std::max(kLeastRoom, 3 * keys_);
    filters_.emplace_back(room_);
  }
  room_ -= entries.Size();

  SortedFile file(*database_, table_);
  const std::vector<EntryMap::Slot> slots = entries.Sorted();
  for (size_t i = 0; i < slots.size(); ++i) {
    entries.PrefetchAt(slots[std::min(i + 8, slots.size() - 1)].second);
    filters_.back().Add(slots[i].first);
    file.Put(KeyBytes(slots[i].first).View(), entries.At(slots[i].second));
  }
  return file;
}

void Generation::Seal() {
  if (!IsClosed()) {
    sealing_ = std::async(std::launch::async, [this]() -> std::optional<Bloom> {
      if (!database_->Compact(table_)) return std::nullopt;
      Bloom filter = ScanKeys(database_->CountKeys(table_));
      SortedFile file(*database_, table_);
      file.Put(kFilterRecord, filter.Bytes());
      database_->Ingest({&file, 1});
      return filter;
    });
  }
  if (sealed_ || sealing_.wait_for(Duration::zero()) != std::future_status::ready) return;
  sealed_ = true;
  if (std::optional<Bloom> filter = sealing_.get()) {
    filters_.clear();
    filters_.push_back(std::move(*filter));
  }
}

}  // namespace cutoffd
