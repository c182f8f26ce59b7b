#include "daemon/store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace cutoffd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormatFile = "FORMAT";

// Monitor names hold no control character.
std::string Prefix(const std::string& monitor) { return monitor + '\0'; }

}  // namespace

void Store::CheckFormat(const fs::path& dir) {
  int format = 0;
  std::ifstream(dir / kFormatFile) >> format;
  if (format == kStateFormat) return;
  throw std::runtime_error(
      format > kStateFormat
          ? fmt::format(
                "{} holds state of format {}, and this cutoffd reads up to {}; run the newer "
                "cutoffd that wrote it, or use another `state.dir`",
                dir.string(), format, kStateFormat)
          : fmt::format("{} cannot be read as a format number; restore the folder from a copy, or "
                        "use another `state.dir`",
                        (dir / kFormatFile).string()));
}

void Store::Stamp(const fs::path& dir) {
  WriteDurably(dir / kFormatFile, fmt::format("{}\n", kStateFormat));
}

bool Store::IsVacant(const fs::path& dir) {
  return !fs::exists(dir) ||
         std::ranges::all_of(fs::directory_iterator(dir), [](const auto& entry) {
           return entry.path().filename() == "lost+found";
         });
}

void Store::CreateFolder(const fs::path& dir) {
  if (fs::create_directories(dir)) fs::permissions(dir, fs::perms::owner_all);
}

bool Store::Exists(const fs::path& dir) { return fs::exists(dir / kFormatFile); }

Store::Store(const fs::path& dir, rocksdb::Env* disk) {
  // The stamp follows the database, so a stamped folder whose database is gone is an error, and
  // never a fresh start.
  const bool exists = Exists(dir);
  if (exists) CheckFormat(dir);
  if (fs::exists(dir / kPartialCopy)) {
    throw std::runtime_error(fmt::format(
        "{} holds a backup or restore that did not finish; run that again", dir.string()));
  }
  CreateFolder(dir);
  database_ = std::make_unique<Database>(dir / kDatabase, !exists, disk);
  if (!exists) Stamp(dir);
}

std::map<std::string, std::string> Store::EveryMonitors(std::string_view record) const {
  std::map<std::string, std::string> records;
  database_->Scan(database_->Records(), "", [&](std::string_view key, std::string_view value) {
    const size_t end = key.find('\0');
    if (key.substr(end + 1) == record) records.emplace(key.substr(0, end), value);
  });
  return records;
}

StateRecords Store::Read(const std::string& monitor) const {
  const std::string prefix = Prefix(monitor);
  StateRecords records;
  database_->Scan(database_->Records(), prefix, [&](std::string_view key, std::string_view value) {
    records.emplace_hint(records.end(), key.substr(prefix.size()), value);
  });
  return records;
}

void Store::Commit(const std::map<std::string, StateChanges>& changes,
                   std::vector<SortedFile> files) {
  SortedFile& records = files.emplace_back(*database_, database_->Records());
  for (const auto& [monitor, of_monitor] : changes) {
    for (const auto& [name, change] : of_monitor) records.Apply(Prefix(monitor) + name, change);
  }
  database_->Ingest(files);
  database_->NoteManifest();
}

void Store::DropLedgers(const std::function<bool(const std::string& monitor)>& unwanted) {
  for (const std::string& table : database_->LedgerTableNames()) {
    if (unwanted(table.substr(0, table.rfind('/')))) database_->DropTable(table);
  }
}

void Store::Erase(const std::string& monitor) {
  StateChanges changes;
  for (const auto& [name, bytes] : Read(monitor)) changes[name] = {StateChange::Kind::kErase, {}};
  Commit({{monitor, changes}}, {});
  DropLedgers([&](const std::string& owner) { return owner == monitor; });
}

}  // namespace cutoffd
