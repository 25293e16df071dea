#include "host/manifest/parse/byte_source.h"

#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "host/base/input_error.h"

namespace berth {
namespace {

constexpr std::size_t kLargestRead = std::size_t{1} << 24;
/// Dumps shrink 10- to 100-fold, and gzip can reach 1,000.
constexpr std::size_t kMostRatio = 300;
constexpr std::size_t kFreeExpansion = std::size_t{32} << 20;

std::string from_utf16(std::string& bytes, const std::string& name) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left != 0) throw InputError(fmt::format("{}: starts as UTF-16, but is not", name));
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

ByteSource::ByteSource(const std::string& path)
    : name_(name_of(path)),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError(fmt::format("{}: {}", name_, std::generic_category().message(errno)));
  std::error_code unknown;
  const std::uintmax_t bytes = std::filesystem::file_size(path, unknown);
  if (!unknown) file_bytes_ = bytes;
}

bool ByteSource::read_more(std::string& buffer, std::size_t bytes) {
  const std::size_t had = buffer.size();
  bytes = std::min(bytes, kLargestRead);
  buffer.resize(had + bytes);
  const int got = gzread(file_.get(), buffer.data() + had, static_cast<unsigned>(bytes));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError(fmt::format("{}: {}", name_, std::generic_category().message(errno)));
  if (status != Z_OK) throw InputError(fmt::format("{}: the gzip data is damaged or cut short", name_));
  if (const auto expanded = static_cast<std::size_t>(gztell(file_.get()));
      expanded > kFreeExpansion && expanded / kMostRatio > bytes_read() && bytes_read() > 0) {
    throw InputError(fmt::format("{}: the gzip data expands more than {}-fold; unpack it first if it is genuine", name_,
                                 kMostRatio));
  }
  buffer.resize(had + got);
  return got > 0;
}

void ByteSource::read_rest(std::string& buffer) {
  constexpr std::size_t kStep = std::size_t{1} << 16;
  buffer.reserve(buffer.size() + file_bytes_ - std::min(file_bytes_, bytes_read()) + 2 * kStep);
  while (read_more(buffer, kStep)) {
  }
}

void ByteSource::expect_text(std::string_view bytes) const {
  if (bytes.find('\0') == std::string_view::npos) return;
  throw InputError(fmt::format("{}: is not text in UTF-8, nor in UTF-16 with a byte-order mark", name_));
}

std::size_t ByteSource::bytes_read() const { return std::max<z_off_t>(gzoffset(file_.get()), 0); }

std::string read_start(ByteSource& source, std::size_t bytes) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  std::string start;
  source.read_more(start, std::max(bytes, kUtf8Mark.size()));
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    source.read_rest(start);
    return from_utf16(start, source.name());
  }
  // Later lines may be a container's log.
  source.expect_text(std::string_view(start).substr(0, start.find('\n')));
  if (start.starts_with(kUtf8Mark)) start.erase(0, kUtf8Mark.size());
  return start;
}

std::string read_text(const std::string& path) {
  ByteSource source(path);
  std::string text = read_start(source, 0);
  source.read_rest(text);
  source.expect_text(text);
  return text;
}

}  // namespace berth
