#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "host/base/symbol.h"

namespace berth {

using Json = nlohmann::ordered_json;

inline void to_json(Json& json, Symbol symbol) { json = symbol.text(); }

/// Compact and in ASCII. Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json);

}  // namespace berth
