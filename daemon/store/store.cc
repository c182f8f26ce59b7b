#include "daemon/store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "core/base/invariant.h"
#include "daemon/log.h"

namespace cutoffd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormatFile = "FORMAT";

// Monitor names hold no control character.
std::string Prefix(const std::string& monitor) { return monitor + kNameSeparator; }

// The format that the records are in. It belongs to no monitor, and format 1 did not have it.
std::string FormatKey() { return Prefix("") + "format"; }

}  // namespace

int Store::CheckedFormat(const fs::path& dir) {
  int format = 0;
  std::ifstream(dir / kFormatFile) >> format;
  if (format >= 1 && format <= kStateFormat) return format;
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

void Store::Stamp(const fs::path& dir, int format) {
  WriteDurably(dir / kFormatFile, fmt::format("{}\n", format));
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
  if (exists) CheckedFormat(dir);
  if (fs::exists(dir / kPartialCopy)) {
    throw std::runtime_error(fmt::format(
        "{} holds a backup or restore that did not finish; run that again", dir.string()));
  }
  CreateFolder(dir);
  database_ = std::make_unique<Database>(dir / kDatabase, !exists, disk);
  MigrateIfOld(dir);
}

// All records change in one ingestion, together with the one that gives their format. So a crash or
// a full disk leaves them wholly old or wholly new, and the next start tells which. FORMAT is there
// to keep older versions out, and so is raised just before.
void Store::MigrateIfOld(const fs::path& dir) {
  int format = 1;
  database_->Scan(database_->Records(), FormatKey(), [&](std::string_view, std::string_view value) {
    format = std::stoi(std::string(value));
  });
  Invariant(format <= kStateFormat, "FORMAT is raised before the records are");
  if (format == kStateFormat) {
    if (!Exists(dir) || CheckedFormat(dir) != format) Stamp(dir, format);
    return;
  }

  SortedFile file(*database_, database_->Records());
  file.Put(FormatKey(), std::to_string(kStateFormat));
  const std::set<std::string> monitors = Monitors();
  for (const std::string& monitor : monitors) {
    for (const auto& [name, change] : Migrate(format, Read(monitor)))
      file.Apply(Prefix(monitor) + name, change);
  }
  Stamp(dir, kStateFormat);
  database_->Ingest({&file, 1});
  database_->NoteManifest();
  if (!monitors.empty())
    log::Info("migrated {} from format {} to {}", dir.string(), format, kStateFormat);
}

std::set<std::string> Store::Monitors() const {
  std::set<std::string> monitors;
  database_->Scan(database_->Records(), "", [&](std::string_view key, std::string_view) {
    if (key != FormatKey()) monitors.emplace(key.substr(0, key.find(kNameSeparator)));
  });
  return monitors;
}

StateRecords Store::Read(const std::string& monitor, const std::string& name_prefix) const {
  const std::string prefix = Prefix(monitor);
  StateRecords records;
  database_->Scan(database_->Records(), prefix + name_prefix,
                  [&](std::string_view key, std::string_view value) {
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
