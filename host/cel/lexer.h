#pragma once

#include "host/cel/value.h"

namespace berth::cel {

struct Token {
  enum Kind : std::uint8_t { kEnd, kMark, kWord, kLiteral };

  Kind kind = kEnd;
  std::string text;  ///< Of a mark or a word.
  Value literal;     ///< An integer's range is not checked yet, since it depends on a sign.
};

inline Unsure bad_syntax() { return Unsure("has syntax that berth cannot read"); }

/// Ends with a kEnd. May throw Unsure.
std::vector<Token> tokens_of(std::string_view text);

}  // namespace berth::cel
