#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/state/records.h"
#include "daemon/store/database.h"

namespace cutoffd {

inline constexpr int kStateFormat = 1;

// A state folder, which only one process can have open. See docs/state-format.md.
class Store {
 public:
  // Creates the folder if need be. Refuses one of another format.
  explicit Store(const std::filesystem::path& dir, rocksdb::Env* disk = nullptr);

  static constexpr std::string_view kDatabase = "rocksdb";
  static constexpr std::string_view kPartialCopy = "rocksdb.partial";
  [[nodiscard]] static bool Exists(const std::filesystem::path& dir);
  // Whether the folder is missing or empty.
  [[nodiscard]] static bool IsVacant(const std::filesystem::path& dir);
  // For its owner alone, if it is missing.
  static void CreateFolder(const std::filesystem::path& dir);
  static void CheckFormat(const std::filesystem::path& dir);
  static void Stamp(const std::filesystem::path& dir);

  [[nodiscard]] Database& Tables() { return *database_; }

  // For each monitor that has state, its record of this name.
  [[nodiscard]] std::map<std::string, std::string> EveryMonitors(std::string_view record) const;
  [[nodiscard]] StateRecords Read(const std::string& monitor) const;

  // Applies each monitor's changes and ingests the ledger files, all or none.
  void Commit(const std::map<std::string, StateChanges>& changes, std::vector<SortedFile> files);
  // Removes the records of a monitor that has some, and then its ledger.
  void Erase(const std::string& monitor);
  void DropLedgers(const std::function<bool(const std::string& monitor)>& unwanted);

 private:
  std::unique_ptr<Database> database_;
};

}  // namespace cutoffd
