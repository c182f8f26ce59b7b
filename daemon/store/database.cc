#include "daemon/store/database.h"

#include <fmt/core.h>
#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/merge_operator.h>
#include <rocksdb/snapshot.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table.h>

#include <fstream>
#include <limits>

namespace cutoffd {
namespace {

class Append final : public rocksdb::MergeOperator {
 public:
  [[nodiscard]] const char* Name() const override { return "cutoffd.append"; }

  bool FullMergeV2(const MergeOperationInput& in, MergeOperationOutput* out) const override {
    out->new_value = in.existing_value != nullptr ? in.existing_value->ToString() : "";
    for (const rocksdb::Slice& part : in.operand_list) out->new_value += part.ToStringView();
    return true;
  }

  bool PartialMergeMulti(const rocksdb::Slice& /*key*/, const std::deque<rocksdb::Slice>& parts,
                         std::string* out, rocksdb::Logger* /*log*/) const override {
    out->clear();
    for (const rocksdb::Slice& part : parts) *out += part.ToStringView();
    return true;
  }
};

// Failures come back as statuses. A log file would only be one more thing to write to a full disk,
// which Debian 12's RocksDB aborts on.
class NoLog final : public rocksdb::Logger {
 public:
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// RocksDB takes a manifest that was cut short for one that a crash left unfinished. It would go
// back to an earlier checkpoint, or to nothing, and delete the files of the later ones. So a note
// beside it has its name and its size at a checkpoint. A crash may leave the note old or empty.
constexpr std::string_view kManifestNote = "WHOLE";

// State must move both ways between Debian 12's RocksDB 7.8 and Debian 13's 9.10. Left to itself,
// 9.10 writes format 6, which 7.8 cannot read.
constexpr uint32_t kTableFormat = 5;

rocksdb::ColumnFamilyOptions TableOptions(const std::string& name) {
  rocksdb::ColumnFamilyOptions options;
  options.compaction_style = rocksdb::kCompactionStyleUniversal;
  options.num_levels = 1;
  options.level0_file_num_compaction_trigger = 10;
  options.compression = rocksdb::kNoCompression;
  rocksdb::BlockBasedTableOptions blocks;
  blocks.format_version = kTableFormat;
  blocks.no_block_cache = true;
  blocks.checksum = rocksdb::kXXH3;
  if (name == rocksdb::kDefaultColumnFamilyName) {
    options.merge_operator = std::make_shared<Append>();
    // Tags make records repetitive. Entries are hashes and packed numbers, which would not shrink.
    options.compression = rocksdb::kLZ4Compression;
    options.compaction_options_universal.max_size_amplification_percent = 100;
  } else {
    // Entries are seldom overwritten, so merging only to reclaim space would be wasted.
    options.compaction_options_universal.max_size_amplification_percent =
        std::numeric_limits<int>::max() / 100;
    options.compaction_options_universal.size_ratio = 30;
    // Lookups are single random keys, so blocks are small.
    blocks.block_size = 1024;
    blocks.block_restart_interval = 4;
    blocks.index_block_restart_interval = 8;
    // These filters tell a table's files apart. Its oldest file, and so a sealed table, has none.
    blocks.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
    options.optimize_filters_for_hits = true;
  }
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
  return options;
}

std::filesystem::path Incoming(const std::filesystem::path& dir) { return dir / "incoming"; }

}  // namespace

void WriteDurably(const std::filesystem::path& file, std::string_view text) {
  const WatchedDisk disk;
  rocksdb::Env* env = disk.GetEnv();
  const std::string draft = file.string() + ".new";
  disk.Check(rocksdb::WriteStringToFile(env, text, draft, /*should_sync=*/true), "write", draft);
  disk.Check(env->RenameFile(draft, file), "write", file);
  std::unique_ptr<rocksdb::Directory> folder;
  disk.Check(env->NewDirectory(file.parent_path(), &folder), "write", file);
  disk.Check(folder->Fsync(), "write", file);
}

void CheckManifestIsWhole(const std::filesystem::path& dir) {
  std::string name;
  uintmax_t whole = 0;
  std::ifstream(dir / kManifestNote) >> name >> whole;
  std::error_code replaced;
  if (std::filesystem::file_size(dir / name, replaced) < whole)
    WatchedDisk().Check(rocksdb::Status::Corruption(name, "it is cut short"), "open", dir);
}

SortedFile::SortedFile(Database& database, Table* table)
    : disk_(&database.disk_),
      table_(table),
      path_(Incoming(database.dir_) / fmt::format("{}.sst", ++database.files_written_)),
      // The last argument keeps the file in the page cache, for the lookups that follow.
      writer_(std::make_unique<rocksdb::SstFileWriter>(
          rocksdb::EnvOptions(), database.db_->GetOptions(table), table, false)) {
  disk_->Check(writer_->Open(path_), "create", path_);
}

SortedFile::SortedFile(SortedFile&&) noexcept = default;
SortedFile::~SortedFile() = default;

void SortedFile::Put(std::string_view key, std::string_view value) {
  disk_->Check(writer_->Put(key, value), "write", path_);
}

void SortedFile::Apply(std::string_view key, const StateChange& change) {
  switch (change.kind) {
    case StateChange::Kind::kPut:
      Put(key, change.bytes);
      break;
    case StateChange::Kind::kAppend:
      disk_->Check(writer_->Merge(key, change.bytes), "write", path_);
      break;
    case StateChange::Kind::kErase:
      disk_->Check(writer_->Delete(key), "write", path_);
      break;
  }
}

Database::Database(const std::filesystem::path& dir, bool create, rocksdb::Env* disk)
    : dir_(dir), disk_(disk) {
  rocksdb::DBOptions options;
  options.env = disk_.GetEnv();
  options.db_host_id.clear();
  options.create_if_missing = create;
  options.info_log = std::make_shared<NoLog>();
  options.max_manifest_file_size = 4 << 20;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  options.allow_fallocate = false;
  options.compaction_readahead_size = 1 << 20;
  options.max_file_opening_threads = 2;

  CheckManifestIsWhole(dir);
  std::vector<std::string> names{rocksdb::kDefaultColumnFamilyName};
  if (!create || std::filesystem::exists(dir / "CURRENT")) {
    disk_.Check(rocksdb::DB::ListColumnFamilies(options, dir, &names), "open", dir);
  }
  for (const auto& folder : {dir, Incoming(dir)})
    disk_.Check(options.env->CreateDirIfMissing(folder), "create", folder);
  std::vector<rocksdb::ColumnFamilyDescriptor> descriptors;
  descriptors.reserve(names.size());
  for (const std::string& name : names) descriptors.emplace_back(name, TableOptions(name));
  std::vector<Table*> handles;
  rocksdb::DB* db = nullptr;
  disk_.Check(rocksdb::DB::Open(options, dir, descriptors, &handles, &db), "open", dir);
  db_.reset(db);
  for (Table* handle : handles) tables_[handle->GetName()] = handle;

  // Left by a crash. One may share its disk blocks with a file that was ingested.
  for (const auto& left : std::filesystem::directory_iterator(Incoming(dir)))
    std::filesystem::remove(left);
}

Database::~Database() {
  for (const auto& [name, table] : tables_) db_->DestroyColumnFamilyHandle(table);
}

Table* Database::Records() const { return OpenTable(rocksdb::kDefaultColumnFamilyName); }

std::vector<std::string> Database::LedgerTableNames() const {
  std::vector<std::string> names;
  for (const auto& [name, table] : tables_) {
    if (table != Records()) names.push_back(name);
  }
  return names;
}

Table* Database::OpenTable(const std::string& name) const {
  const auto found = tables_.find(name);
  if (found == tables_.end())
    disk_.Check(rocksdb::Status::Corruption("no table", name), "open", dir_);
  return found->second;
}

Table* Database::CreateTable(const std::string& name) {
  Table* table = nullptr;
  disk_.Check(db_->CreateColumnFamily(TableOptions(name), name, &table), "add a table to", dir_);
  return tables_[name] = table;
}

void Database::DropTable(const std::string& name) {
  Table* table = OpenTable(name);
  disk_.Check(db_->DropColumnFamily(table), "drop a table of", dir_);
  tables_.erase(name);
  disk_.Check(db_->DestroyColumnFamilyHandle(table), "drop a table of", dir_);
}

void Database::Ingest(std::span<SortedFile> files) {
  std::vector<rocksdb::IngestExternalFileArg> arguments;
  for (const SortedFile& file : files) {
    disk_.Check(file.writer_->Finish(), "write", file.path_);
    auto& argument = arguments.emplace_back();
    argument.column_family = file.table_;
    argument.external_files = {file.path_};
    argument.options.move_files = true;
    argument.options.write_global_seqno = false;
  }
  // While a snapshot exists, every file gets a sequence number, overlapping or not. That keeps a
  // table's files in the order in which they were written.
  const rocksdb::ManagedSnapshot snapshot(db_.get());
  disk_.Check(db_->IngestExternalFiles(arguments), "write a checkpoint to", dir_);
}

void Database::NoteManifest() {
  std::vector<std::string> files;
  uint64_t whole = 0;
  disk_.Check(db_->GetLiveFiles(files, &whole, /*flush_memtable=*/false), "list", dir_);
  for (const std::string& file : files) {
    if (!file.starts_with("/MANIFEST")) continue;
    disk_.Check(
        rocksdb::WriteStringToFile(db_->GetEnv(), fmt::format("{} {}\n", file.substr(1), whole),
                                   dir_ / kManifestNote),
        "write a note to", dir_);
  }
}

void Database::Read(Table* table, std::span<const std::string_view> keys,
                    const std::function<void(size_t, std::string_view)>& found) const {
  // RocksDB works in groups of 32, and each value pins its block until it is let go.
  constexpr size_t kGroup = 32;
  std::array<rocksdb::Slice, kGroup> slices;
  std::array<rocksdb::PinnableSlice, kGroup> values;
  std::array<rocksdb::Status, kGroup> statuses;
  for (size_t first = 0; first < keys.size(); first += kGroup) {
    const size_t count = std::min(kGroup, keys.size() - first);
    std::ranges::copy(keys.subspan(first, count), slices.begin());
    db_->MultiGet(rocksdb::ReadOptions(), table, count, slices.data(), values.data(),
                  statuses.data(), /*sorted_input=*/true);
    for (size_t i = 0; i < count; ++i) {
      if (statuses[i].IsNotFound()) continue;
      disk_.Check(statuses[i], "read", dir_.native());
      found(first + i, values[i].ToStringView());
      values[i].Reset();
    }
  }
}

void Database::Scan(Table* table, std::string_view prefix, const Visitor& visit) const {
  rocksdb::ReadOptions options;
  options.readahead_size = 1 << 20;
  const std::unique_ptr<rocksdb::Iterator> it(db_->NewIterator(options, table));
  for (it->Seek(prefix); it->Valid() && it->key().starts_with(prefix); it->Next()) {
    visit(it->key().ToStringView(), it->value().ToStringView());
  }
  disk_.Check(it->status(), "read", dir_);
}

uint64_t Database::CountKeys(Table* table) const {
  rocksdb::TablePropertiesCollection files;
  disk_.Check(db_->GetPropertiesOfAllTables(table, &files), "read", dir_);
  uint64_t keys = 0;
  for (const auto& [name, properties] : files) keys += properties->num_entries;
  return keys;
}

bool Database::Compact(Table* table) {
  rocksdb::ColumnFamilyMetaData files;
  db_->GetColumnFamilyMetaData(table, &files);
  if (files.file_count <= 1) return true;
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  options.allow_write_stall = true;
  const rocksdb::Status status = db_->CompactRange(options, table, nullptr, nullptr);
  if (status.IsIncomplete()) return false;
  disk_.Check(status, "compact", dir_);
  return true;
}

void Database::Verify() const {
  rocksdb::ReadOptions options;
  options.readahead_size = 1 << 20;
  disk_.Check(db_->VerifyChecksum(options), "verify", dir_);
}

void Database::StopCompactions() { db_->DisableManualCompaction(); }

uint64_t Database::DiskBytes() const {
  uint64_t bytes = 0;
  db_->GetAggregatedIntProperty(rocksdb::DB::Properties::kTotalSstFilesSize, &bytes);
  return bytes;
}

}  // namespace cutoffd
