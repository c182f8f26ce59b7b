#include "tests/support/failing_disk.h"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <fstream>
#include <mutex>

namespace cutoffd::test {

namespace fs = std::filesystem;
using rocksdb::FileOptions;
using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

class FailingDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  explicit Files(fs::path folder)
      : FileSystemWrapper(FileSystem::Default()), folder_(std::move(folder)) {
    if (!fs::exists(folder_)) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (!entry.is_regular_file()) continue;
      std::string bytes(entry.file_size(), '\0');
      std::ifstream(entry.path()).read(bytes.data(), std::ssize(bytes));
      names_[entry.path()] = std::make_shared<Content>(Content{bytes, bytes.size()});
    }
    synced_names_ = names_;
  }

  [[nodiscard]] const char* Name() const override { return "failing"; }

  IOStatus NewWritableFile(const std::string& name, const FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    return Change(target()->NewWritableFile(name, options, file, debug), [&] {
      *file = std::make_unique<File>(std::move(*file), *this,
                                     names_[name] = std::make_shared<Content>());
    });
  }
  IOStatus ReopenWritableFile(const std::string& name, const FileOptions& options,
                              std::unique_ptr<rocksdb::FSWritableFile>* file,
                              IODebugContext* debug) override {
    return Change(target()->ReopenWritableFile(name, options, file, debug), [&] {
      *file = std::make_unique<File>(std::move(*file), *this, names_.at(name));
    });
  }
  IOStatus NewDirectory(const std::string& name, const IOOptions& /*options*/,
                        std::unique_ptr<rocksdb::FSDirectory>* folder,
                        IODebugContext* /*debug*/) override {
    *folder = std::make_unique<Folder>(*this, name);
    return IOStatus::OK();
  }
  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    IODebugContext* debug) override {
    return Change(target()->LinkFile(from, to, options, debug),
                  [&] { names_[to] = names_.at(from); });
  }
  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    return Change(target()->RenameFile(from, to, options, debug), [&] {
      if (const auto moved = names_.extract(from)) names_[to] = moved.mapped();
    });
  }
  IOStatus DeleteFile(const std::string& name, const IOOptions& options,
                      IODebugContext* debug) override {
    // A deletion may reach the disk before anything that came earlier.
    return Change(target()->DeleteFile(name, options, debug), [&] {
      names_.erase(name);
      synced_names_.erase(name);
    });
  }

  std::mutex mutex;
  int changes_to_crash = -1;
  int changes_to_fill = -1;
  Crash crash = Crash::kKill;
  std::optional<Image> wreck;

 private:
  struct Content {
    std::string bytes;
    size_t synced = 0;
  };

  class File final : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    File(std::unique_ptr<FSWritableFile> real, Files& files, std::shared_ptr<Content> content)
        : FSWritableFileOwnerWrapper(std::move(real)),
          files_(&files),
          content_(std::move(content)) {}

    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    IODebugContext* debug) override {
      if (files_->IsFull()) return IOStatus::NoSpace("the test disk");
      return files_->Change(target()->Append(data, options, debug),
                            [&] { content_->bytes += data.ToStringView(); });
    }
    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    const rocksdb::DataVerificationInfo& /*checksum*/,
                    IODebugContext* debug) override {
      return Append(data, options, debug);
    }
    IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return files_->Change(IOStatus::OK(), [&] { content_->synced = content_->bytes.size(); });
    }
    IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
      return Sync(options, debug);
    }

   private:
    Files* files_;
    std::shared_ptr<Content> content_;
  };

  class Folder final : public rocksdb::FSDirectory {
   public:
    Folder(Files& files, fs::path path) : files_(&files), path_(std::move(path)) {}

    IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return files_->Change(IOStatus::OK(), [&] {
        if (path_ == files_->folder_) files_->synced_names_ = files_->names_;
      });
    }
    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }

   private:
    Files* files_;
    fs::path path_;
  };

  bool IsFull() {
    const std::scoped_lock lock(mutex);
    return changes_to_fill == 0;
  }

  IOStatus Change(IOStatus status, const std::function<void()>& note) {
    const std::scoped_lock lock(mutex);
    if (status.ok()) note();
    if (changes_to_fill > 0) --changes_to_fill;
    if (changes_to_crash < 0) return status;
    if (changes_to_crash-- > 0) return status;
    Image& image = wreck.emplace();
    for (const auto& [name, content] : crash == Crash::kKill ? names_ : synced_names_) {
      if (name.parent_path() == folder_)
        image[name.filename()] =
            content->bytes.substr(0, crash == Crash::kKill ? SIZE_MAX : content->synced);
    }
    return status;
  }

  fs::path folder_;
  std::map<fs::path, std::shared_ptr<Content>> names_;
  std::map<fs::path, std::shared_ptr<Content>> synced_names_;
};

FailingDisk::FailingDisk(const fs::path& folder)
    : files_(std::make_shared<Files>(folder)), env_(rocksdb::NewCompositeEnv(files_)) {}

FailingDisk::~FailingDisk() = default;

void FailingDisk::CrashAfter(int changes, Crash crash) {
  const std::scoped_lock lock(files_->mutex);
  files_->changes_to_crash = changes;
  files_->crash = crash;
}

void FailingDisk::FillAfter(int changes) {
  const std::scoped_lock lock(files_->mutex);
  files_->changes_to_fill = changes;
}

std::optional<FailingDisk::Image> FailingDisk::Wreck() const {
  const std::scoped_lock lock(files_->mutex);
  return files_->wreck;
}

void FailingDisk::Restore(const Image& image, const fs::path& folder) {
  fs::remove_all(folder);
  fs::create_directory(folder);
  for (const auto& [name, bytes] : image) std::ofstream(folder / name) << bytes;
}

}  // namespace cutoffd::test
