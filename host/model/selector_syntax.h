// Selectors and taints as kubectl writes them.
#pragma once

#include <string>

#include "host/model/selector.h"
#include "host/model/taint.h"

namespace berth {

/// Such as `a=b,c!=d,e in (x,y),!f`. Throws InputError.
LabelSelector parse_selector(std::string_view text);
/// `KEY[=VALUE]:EFFECT`. Throws InputError.
Taint parse_taint(std::string_view text);

std::string to_string(const Requirement& requirement);
std::string to_string(const LabelSelector& selector);
std::string to_string(const Taint& taint);

}  // namespace berth
