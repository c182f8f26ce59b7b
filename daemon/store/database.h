#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/state/records.h"
#include "daemon/store/watched_disk.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class Env;
class SstFileWriter;
}  // namespace rocksdb

// RocksDB, used without memtables or a write-ahead log: all writes are whole sorted files.
// Every failure throws, naming the operation and the folder: DiskFull, if that is its cause.
namespace cutoffd {

// Replaces the file whole. It is on disk when this returns.
void WriteDurably(const std::filesystem::path& file, std::string_view text);

// Throws if the database in this folder has lost what Database::NoteManifest noted.
void CheckManifestIsWhole(const std::filesystem::path& dir);

// A column family. It belongs to its Database.
using Table = rocksdb::ColumnFamilyHandle;

class Database;

// A file on its way into a table. Keys must be given in ascending order, and there must be one.
// It must not outlive its Database.
class SortedFile {
 public:
  SortedFile(Database& database, Table* table);
  SortedFile(SortedFile&&) noexcept;
  SortedFile& operator=(SortedFile&&) = delete;
  ~SortedFile();

  void Put(std::string_view key, std::string_view value);
  void Apply(std::string_view key, const StateChange& change);

 private:
  friend class Database;

  const WatchedDisk* disk_;
  Table* table_;
  std::string path_;
  std::unique_ptr<rocksdb::SstFileWriter> writer_;
};

// Reading, Ingest and Compact are thread-safe. Creating and dropping tables are not.
class Database {
 public:
  using Visitor = std::function<void(std::string_view key, std::string_view value)>;

  // `disk` stands in for the real one, if it is given.
  Database(const std::filesystem::path& dir, bool create, rocksdb::Env* disk = nullptr);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Holds named records. The other tables hold ledger entries.
  [[nodiscard]] Table* Records() const;
  [[nodiscard]] std::vector<std::string> LedgerTableNames() const;
  [[nodiscard]] Table* OpenTable(const std::string& name) const;
  Table* CreateTable(const std::string& name);
  void DropTable(const std::string& name);

  // Adds the files, at most one a table, all or none. They are on disk when it returns.
  void Ingest(std::span<SortedFile> files);
  // From now on, a database that has lost its record of what was ingested so far is refused.
  void NoteManifest();

  // Calls `found` with the place and value of each key that is there. The keys must ascend.
  void Read(Table* table, std::span<const std::string_view> keys,
            const std::function<void(size_t, std::string_view)>& found) const;
  // Visits the keys that begin with `prefix`, in order.
  void Scan(Table* table, std::string_view prefix, const Visitor& visit) const;
  // Counts a key once for each file that holds it.
  [[nodiscard]] uint64_t CountKeys(Table* table) const;

  // Merges the table into one file. False if StopCompactions cut it short.
  [[nodiscard]] bool Compact(Table* table);
  void StopCompactions();

  // Reads every block, and checks its checksum.
  void Verify() const;
  [[nodiscard]] uint64_t DiskBytes() const;

 private:
  friend class SortedFile;

  std::filesystem::path dir_;
  WatchedDisk disk_;
  std::unique_ptr<rocksdb::DB> db_;
  std::map<std::string, Table*> tables_;
  std::atomic<uint64_t> files_written_ = 0;
};

}  // namespace cutoffd
