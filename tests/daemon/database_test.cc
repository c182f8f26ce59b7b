#include "daemon/store/database.h"

#include <boost/test/unit_test.hpp>
#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <cerrno>
#include <fstream>

#include "daemon/files/temp_dir.h"
#include "daemon/store/disk_full.h"

namespace cutoffd::test {
namespace {

// Refuses new files as RocksDB's own file system would: with `errno`, and no code for the cause.
class RefusingFiles final : public rocksdb::FileSystemWrapper {
 public:
  RefusingFiles() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  [[nodiscard]] const char* Name() const override { return "refusing"; }
  rocksdb::IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                                    std::unique_ptr<rocksdb::FSWritableFile>* file,
                                    rocksdb::IODebugContext* debug) override {
    if (error == 0) return target()->NewWritableFile(name, options, file, debug);
    errno = error;
    return rocksdb::IOStatus::IOError("refused");
  }

  int error = 0;
};

void WriteOneKey(Database& database, Table* table) {
  SortedFile file(database, table);
  file.Put("key", "value");
  database.Ingest({&file, 1});
}

// RocksDB 7.8 leaves it 0 in a table's properties. It is also in the footer, as four bytes from the
// lowest, before a magic number of eight.
int FormatVersionOf(const std::filesystem::path& table) {
  std::ifstream in(table, std::ios::binary);
  return in.seekg(-12, std::ios::end).get();
}

// "full" for DiskFull, or else the message.
std::string FailureOf(const std::function<void()>& work) try {
  work();
  return "none";
} catch (const DiskFull&) {
  return "full";
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(database_test)

BOOST_AUTO_TEST_CASE(tables_are_written_in_a_format_that_rocksdb_7_reads) {
  const TempDir dir;
  Database database(dir.Path(), /*create=*/true);
  WriteOneKey(database, database.Records());
  WriteOneKey(database, database.CreateTable("ledger"));
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(dir.Path())) {
    if (entry.path().extension() != ".sst") continue;
    ++files;
    BOOST_CHECK_EQUAL(FormatVersionOf(entry.path()), 5);
  }
  BOOST_CHECK_EQUAL(files, 2);
}

BOOST_AUTO_TEST_CASE(a_quota_or_a_limit_on_file_size_is_a_full_disk) {
  for (const int error : {ENOSPC, EDQUOT, EFBIG, EIO}) {
    const TempDir dir;
    const auto files = std::make_shared<RefusingFiles>();
    const std::unique_ptr<rocksdb::Env> disk = rocksdb::NewCompositeEnv(files);
    Database database(dir.Path(), /*create=*/true, disk.get());
    files->error = error;
    const std::string failure = FailureOf([&] { WriteOneKey(database, database.Records()); });
    BOOST_TEST_INFO(failure);
    BOOST_CHECK(error == EIO ? failure.ends_with("refused") : failure == "full");
  }
}

BOOST_AUTO_TEST_CASE(a_folder_that_is_in_use_is_locked_whatever_its_name) {
  const TempDir dir;
  const std::filesystem::path folder = dir.Path() / "File too large";
  const Database first(folder, /*create=*/true);
  BOOST_CHECK_EQUAL(
      FailureOf([&] { const Database second(folder, /*create=*/false); }),
      folder.string() + " is locked by another cutoffd; give each its own `state.dir`");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
