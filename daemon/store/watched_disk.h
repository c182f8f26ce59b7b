#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace rocksdb {
class Env;
class Status;
}  // namespace rocksdb

namespace cutoffd {

// The disk under RocksDB, watched for the causes that its statuses have no code for: a quota, a
// limit on file size, and a lock that another holds. Each is noted from `errno` where it arises,
// on whichever thread, and stays noted. Thread-safe.
class WatchedDisk {
 public:
  // `disk` stands in for the real one, if it is given.
  explicit WatchedDisk(rocksdb::Env* disk = nullptr);
  WatchedDisk(const WatchedDisk&) = delete;
  WatchedDisk& operator=(const WatchedDisk&) = delete;
  ~WatchedDisk();

  // Whatever uses it must be gone before this is.
  [[nodiscard]] rocksdb::Env* GetEnv() const { return env_.get(); }

  // Throws unless the status is OK, with the way forward: DiskFull, if that is the cause.
  void Check(const rocksdb::Status& status, std::string_view operation,
             const std::string& object) const;

 private:
  class Files;

  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace cutoffd
