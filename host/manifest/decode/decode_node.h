#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

NodePtr decode_node(const ObjectFields& object);

}  // namespace berth
