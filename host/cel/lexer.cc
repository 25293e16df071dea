#include "host/cel/lexer.h"

#include <re2/re2.h>

#include <charconv>

namespace berth::cel {
namespace {

template <class Number, class... Base>
Number number_from(const std::string& digits, Base... base) {
  Number number{};
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number, base...).ec != std::errc{})
    throw bad_syntax();
  return number;
}

std::string utf8_of(std::uint32_t point) {
  if (point > 0x10FFFF || (point >= 0xD800 && point < 0xE000)) throw bad_syntax();
  if (point < 0x80) return {static_cast<char>(point)};
  int tail = point < 0x800 ? 1 : (point < 0x10000 ? 2 : 3);
  std::string bytes{static_cast<char>((0xFF80 >> tail) | (point >> (6 * tail)))};
  while (tail-- > 0) bytes += static_cast<char>(0x80 | ((point >> (6 * tail)) & 0x3F));
  return bytes;
}

std::string take_escape(re2::StringPiece& rest) {
  static const RE2 letter(R"(\\([abfnrtv\\'"`?]))");
  static const RE2 hex(R"(\\([xX][[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}))");
  static const RE2 octal(R"(\\([0-3][0-7]{2}))");
  std::string code;
  if (RE2::Consume(&rest, hex, &code)) return utf8_of(number_from<std::uint32_t>(code.substr(1), 16));
  if (RE2::Consume(&rest, octal, &code)) return utf8_of(number_from<std::uint32_t>(code, 8));
  if (!RE2::Consume(&rest, letter, &code)) throw bad_syntax();
  const std::size_t control = std::string_view("abfnrtv").find(code);
  return control == std::string_view::npos ? code : std::string{"\a\b\f\n\r\t\v"[control]};
}

Value take_string(re2::StringPiece& rest, const std::string& quote, bool is_raw) {
  std::string text;
  while (!rest.starts_with(quote)) {
    if (rest.empty() || (quote.size() == 1 && (rest[0] == '\n' || rest[0] == '\r'))) throw bad_syntax();
    if (rest[0] == '\\' && !is_raw) {
      text += take_escape(rest);
    } else {
      text += rest[0] == '\r' ? '\n' : rest[0];
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    }
  }
  rest.remove_prefix(quote.size());
  return of_string(text);
}

Token take_token(re2::StringPiece& rest) {
  static const RE2 quote(R"(([rR]?)('''|"""|'|"))");
  static const RE2 real(R"((\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+))");
  static const RE2 whole(R"((?:0x([[:xdigit:]]+)|(\d+))([uU]?))");
  static const RE2 mark(R"((in\b|&&|\|\||[<>=!]=|[-+*/%<>!?:.,()\[\]{}]))");
  static const RE2 word(R"((\w+))");
  std::string text, prefix, suffix;
  if (RE2::Consume(&rest, quote, &prefix, &text))
    return {Token::kLiteral, "", take_string(rest, text, !prefix.empty())};
  if (RE2::Consume(&rest, real, &text)) return {Token::kLiteral, "", {kDouble, number_from<double>(text)}};
  if (std::string hex; RE2::Consume(&rest, whole, &hex, &text, &suffix)) {
    const Integer number = number_from<std::uint64_t>(hex + text, hex.empty() ? 10 : 16);
    return {Token::kLiteral, "", {suffix.empty() ? kInt : kUint, number}};
  }
  if (RE2::Consume(&rest, mark, &text)) return {Token::kMark, text};
  if (!RE2::Consume(&rest, word, &text)) throw bad_syntax();
  if (text == "true" || text == "false") return {Token::kLiteral, "", of_bool(text == "true")};
  return text == "null" ? Token{Token::kLiteral} : Token{Token::kWord, text};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  static const RE2 blank(R"((?:[ \t\r\n\f]|//[^\n]*)*)");
  re2::StringPiece rest(text.data(), text.size());
  std::vector<Token> tokens;
  while (RE2::Consume(&rest, blank) && !rest.empty()) tokens.push_back(take_token(rest));
  tokens.emplace_back();
  return tokens;
}

}  // namespace berth::cel
