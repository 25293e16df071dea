#pragma once

#include "host/manifest/parse/chunk.h"

namespace berth {

/// Cuts YAML into documents, and a List in block style into its items, by their lines alone. That
/// lets every core parse, and bounds the parser's memory.
std::vector<Chunk> split_yaml(std::string text, std::size_t chunk_bytes);

}  // namespace berth
