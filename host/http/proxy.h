#pragma once

#include <string>

#include "host/base/endpoint.h"

namespace berth {

/// The proxy that a Go program such as kubectl would use for the endpoint, as libcurl names it. Empty for none.
std::string proxy_for(const Endpoint& endpoint);

}  // namespace berth
