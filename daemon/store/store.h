#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/state/migration.h"
#include "core/state/records.h"
#include "daemon/store/database.h"

namespace cutoffd {

// A state folder, which only one process can have open. See docs/state-format.md.
class Store {
 public:
  // Creates the folder if need be. Migrates one of an earlier format, and refuses a later one.
  explicit Store(const std::filesystem::path& dir, rocksdb::Env* disk = nullptr);

  static constexpr std::string_view kDatabase = "rocksdb";
  static constexpr std::string_view kPartialCopy = "rocksdb.partial";
  [[nodiscard]] static bool Exists(const std::filesystem::path& dir);
  // Whether the folder is missing or empty.
  [[nodiscard]] static bool IsVacant(const std::filesystem::path& dir);
  // For its owner alone, if it is missing.
  static void CreateFolder(const std::filesystem::path& dir);
  // The number in its FORMAT file. Throws unless this version can open it.
  static int CheckedFormat(const std::filesystem::path& dir);
  static void Stamp(const std::filesystem::path& dir, int format);

  [[nodiscard]] Database& Tables() { return *database_; }

  // Those that have state.
  [[nodiscard]] std::set<std::string> Monitors() const;
  [[nodiscard]] StateRecords Read(const std::string& monitor,
                                  const std::string& name_prefix = "") const;

  // Applies each monitor's changes and ingests the ledger files, all or none.
  void Commit(const std::map<std::string, StateChanges>& changes, std::vector<SortedFile> files);
  // Removes the records of a monitor that has some, and then its ledger.
  void Erase(const std::string& monitor);
  void DropLedgers(const std::function<bool(const std::string& monitor)>& unwanted);

 private:
  void MigrateIfOld(const std::filesystem::path& dir);

  std::unique_ptr<Database> database_;
};

}  // namespace cutoffd
