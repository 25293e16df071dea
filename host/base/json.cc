#include "host/base/json.h"

namespace berth {

std::string to_text(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

}  // namespace berth
