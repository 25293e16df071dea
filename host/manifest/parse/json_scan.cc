#include "host/manifest/parse/json_scan.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace berth {
namespace {

/// Setting this bit turns a square bracket into the curly one.
constexpr char kCurlyBit = 0x20;

struct ScanState {
  int depth;
  bool in_string = false;
  bool escaped = false;
};

/// True if the byte closes the last bracket.
bool step(ScanState& state, char byte) {
  if (state.escaped) {
    state.escaped = false;
  } else if (byte == '"') {
    state.in_string = !state.in_string;
  } else if (state.in_string) {
    state.escaped = byte == '\\';
  } else if ((byte | kCurlyBit) == '{') {
    ++state.depth;
  } else if ((byte | kCurlyBit) == '}') {
    return --state.depth == 0;
  }
  return false;
}

constexpr int kBlockBytes = 64;

/// A bit for each of the block's bytes that equals `wanted` once `set` is ORed in.
std::uint64_t find_in_block(const char* block, char wanted, char set = 0) {
  std::uint64_t found = 0;
#ifdef __SSE2__
  for (int at = 0; at < kBlockBytes; at += sizeof(__m128i)) {
    __m128i bytes;
    std::memcpy(&bytes, block + at, sizeof bytes);
    const int equal = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes | _mm_set1_epi8(set), _mm_set1_epi8(wanted)));
    found |= static_cast<std::uint64_t>(equal) << at;
  }
#else
  for (int at = 0; at < kBlockBytes; ++at) found |= std::uint64_t{(block[at] | set) == wanted} << at;
#endif
  return found;
}

/// The bytes that a backslash escapes.
std::uint64_t find_escaped(const char* block, ScanState& state) {
  std::uint64_t escaped = state.escaped ? 1 : 0;
  state.escaped = false;
  for (std::uint64_t slashes = find_in_block(block, '\\') & ~escaped; slashes != 0;) {
    const std::uint64_t slash = slashes & -slashes;
    escaped |= slash << 1;
    state.escaped = slash << 1 == 0;
    slashes &= ~(slash | slash << 1);
  }
  return escaped;
}

/// The bytes within strings: those after an odd number of quotes.
std::uint64_t find_quoted(const char* block, ScanState& state) {
  std::uint64_t quoted = find_in_block(block, '"') & ~find_escaped(block, state);
  for (int shift = 1; shift < kBlockBytes; shift *= 2) quoted ^= quoted << shift;
  if (state.in_string) quoted = ~quoted;
  state.in_string = quoted >> (kBlockBytes - 1) != 0;
  return quoted;
}

}  // namespace

const char* skip_to_close(const char* at, const char* end, int depth) {
  ScanState state{depth};
  for (; end - at >= kBlockBytes; at += kBlockBytes) {
    const std::uint64_t outside = ~find_quoted(at, state);
    const std::uint64_t opens = find_in_block(at, '{', kCurlyBit) & outside;
    const std::uint64_t closes = find_in_block(at, '}', kCurlyBit) & outside;
    for (std::uint64_t brackets = opens | closes; brackets != 0; brackets &= brackets - 1) {
      const int offset = std::countr_zero(brackets);
      state.depth += static_cast<int>(opens >> offset & 1U) * 2 - 1;
      if (state.depth == 0) return at + offset + 1;
    }
  }
  for (; at != end; ++at) {
    if (step(state, *at)) return at + 1;
  }
  return nullptr;
}

const char* skip_string(const char* at, const char* end) {
  for (ScanState state{0}; at != end; ++at) {
    step(state, *at);
    if (!state.in_string) return at + 1;
  }
  return nullptr;
}

std::string with_long_integers_as_reals(std::string_view json) {
  std::string result;
  while (!json.empty()) {
    const char* after_string = json.front() == '"' ? skip_string(json.begin(), json.end()) : nullptr;
    const std::size_t length = after_string != nullptr
                                   ? after_string - json.begin()
                                   : std::max<std::size_t>(json.find_first_not_of("+-.0123456789Ee"), 1);
    const std::string_view token = json.substr(0, length);
    std::int64_t integer = 0;
    const auto [stop, error] = std::from_chars(token.begin(), token.end(), integer);
    result.append(token).append(error == std::errc::result_out_of_range && stop == token.end() ? ".0" : "");
    json.remove_prefix(token.size());
  }
  return result;
}

}  // namespace berth
