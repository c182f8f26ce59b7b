#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

// Files that are plain or gzip. `-` is standard input or output. Every failure throws.
namespace cutoffd {

struct GzipCloser {
  void operator()(gzFile_s* file) const;
};

class InputFile {
 public:
  // Throws a UsageError if there is no such file.
  explicit InputFile(const std::string& path);

  [[nodiscard]] const std::string& Name() const { return name_; }
  // The start of the file, after any byte-order mark, which Next has not yet given out.
  [[nodiscard]] std::string_view Head() const { return pending_; }
  void SkipHead(size_t bytes) { pending_.remove_prefix(bytes); }
  // Empty at the end. The view lasts until the next call.
  [[nodiscard]] std::string_view Next();
  // None if the size is not known, as for a pipe.
  [[nodiscard]] std::optional<double> ShareRead() const;

 private:
  std::string name_;
  uintmax_t size_ = 0;
  std::unique_ptr<gzFile_s, GzipCloser> file_;
  std::vector<char> buffer_;
  std::string_view pending_;
};

class OutputFile {
 public:
  // Compresses if the path ends in ".gz".
  explicit OutputFile(const std::string& path);

  void Write(std::string_view text);
  // Only this shows that all was written.
  void Close();

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, GzipCloser> file_;
};

// In lower case, without the dot, and looking past ".gz".
[[nodiscard]] std::string Extension(const std::string& path);

}  // namespace cutoffd
