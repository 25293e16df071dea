#pragma once

#include "host/rules/extensions.h"

namespace berth {

/// Calls the extenders over HTTP. Pods and nodes must have been loaded with their JSON.
/// With `remembers`, a request that was made before gets the same reply, and is not sent again.
std::shared_ptr<ExtenderCalls> make_http_extenders(const std::vector<Extender>& extenders, bool remembers,
                                                   std::function<void(const std::string&)> warn);

}  // namespace berth
