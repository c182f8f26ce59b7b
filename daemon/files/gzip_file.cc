#include "daemon/files/gzip_file.h"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/base/comparable.h"
#include "core/base/error.h"

namespace cutoffd {
namespace {

constexpr unsigned kChunkBytes = 256 << 10;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string SystemError() { return std::generic_category().message(errno); }

}  // namespace

void GzipCloser::operator()(gzFile_s* file) const { gzclose(file); }

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? gzdopen(STDIN_FILENO, "rb") : gzopen(path.c_str(), "rb")),
      buffer_(kChunkBytes) {
  if (!file_) throw UsageError(fmt::format("cannot read {}: {}", name_, SystemError()));
  if (std::filesystem::is_regular_file(path)) size_ = std::filesystem::file_size(path);
  gzbuffer(file_.get(), kChunkBytes / 2);
  pending_ = Next();
  if (pending_.starts_with(kByteOrderMark)) SkipHead(kByteOrderMark.size());
}

std::string_view InputFile::Next() {
  if (!pending_.empty()) return std::exchange(pending_, {});
  const int size = gzread(file_.get(), buffer_.data(), kChunkBytes);
  // A file that is cut off reads like one that ends, but for this.
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error != Z_OK) {
    const std::string cause = error == Z_ERRNO       ? SystemError()
                              : error == Z_BUF_ERROR ? "the gzip data is cut off"
                                                     : "the gzip data is damaged";
    throw std::runtime_error(fmt::format("cannot read {}: {}", name_, cause));
  }
  return {buffer_.data(), static_cast<size_t>(size)};
}

std::optional<double> InputFile::ShareRead() const {
  if (size_ == 0) return std::nullopt;
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_);
}

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "standard output" : path),
      file_(path == "-" ? gzdopen(dup(STDOUT_FILENO), "wT")
                        : gzopen(path.c_str(), path.ends_with(".gz") ? "w3" : "wT")) {
  if (!file_) throw UsageError(fmt::format("cannot write {}: {}", name_, SystemError()));
  gzbuffer(file_.get(), kChunkBytes);
}

void OutputFile::Write(std::string_view text) {
  if (gzfwrite(text.data(), 1, text.size(), file_.get()) == text.size()) return;
  throw std::runtime_error(fmt::format("cannot write {}: {}", name_, SystemError()));
}

void OutputFile::Close() {
  if (gzclose(file_.release()) == Z_OK) return;
  throw std::runtime_error(fmt::format("cannot write {}: {}", name_, SystemError()));
}

std::string Extension(const std::string& path) {
  std::filesystem::path name = Comparable(path);
  if (name.extension() == ".gz") name = name.stem();
  return name.has_extension() ? name.extension().string().substr(1) : "";
}

}  // namespace cutoffd
