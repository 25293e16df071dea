#pragma once

#include <memory>
#include <string>

struct gzFile_s;

namespace berth {

/// The bytes of a file, which may be gzipped, or of standard input for "-". Throws InputError.
class ByteSource {
 public:
  explicit ByteSource(const std::string& path);

  /// Appends up to `bytes`. False at the end.
  bool read_more(std::string& buffer, std::size_t bytes);
  void read_rest(std::string& buffer);
  /// Refuses a zero byte, which yaml-cpp would pass over.
  void expect_text(std::string_view bytes) const;

  /// As messages name it.
  static std::string name_of(const std::string& path) { return path == "-" ? "standard input" : path; }
  const std::string& name() const { return name_; }
  /// Before decompression.
  std::size_t bytes_read() const;
  /// Zero for a pipe.
  std::size_t file_bytes() const { return file_bytes_; }

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::size_t file_bytes_ = 0;
};

/// Reads the first block, without its byte-order mark. A file in UTF-16 is read whole, as UTF-8.
std::string read_start(ByteSource& source, std::size_t bytes);
/// The whole of a small file.
std::string read_text(const std::string& path);

}  // namespace berth
