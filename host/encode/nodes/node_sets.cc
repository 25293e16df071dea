#include "host/encode/nodes/node_sets.h"

#include <algorithm>

#include "host/encode/ids.h"

namespace berth {

SetId NodeSets::create() {
  ++version_;
  members_.emplace_back();
  spans_.emplace_back();
  published_.push_back(0);
  return next_id(spans_) - 1;
}

Word* NodeSets::word_holding(SetId set, NodeId node) {
  const SetSpan& span = spans_[set];
  const auto within = word_of(node) - static_cast<std::uint32_t>(span.first_word);
  return within < static_cast<std::uint32_t>(span.word_count) ? &words_[span.offset + within] : nullptr;
}

void NodeSets::insert(SetId set, NodeId node) {
  ++version_;
  members_[set].push_back(node);
  if (Word* word = word_holding(set, node)) {
    *word |= bit_of(node);
  } else {
    published_[set] = 0;
  }
}

void NodeSets::erase(SetId set, NodeId node) {
  ++version_;
  auto& members = members_[set];
  *std::ranges::find(members, node) = members.back();
  members.pop_back();
  if (Word* word = word_holding(set, node)) *word &= ~bit_of(node);
}

void NodeSets::write_mask(SetId set) {
  ++version_;
  published_[set] = 1;
  if (members_[set].empty()) return;
  const auto [first, last] = std::ranges::minmax(members_[set]);
  const std::int32_t first_word = first / kTileNodes * kTileWords;
  spans_[set] = {first_word, (last / kTileNodes + 1) * kTileWords - first_word, std::ssize(words_)};
  words_.resize(words_.size() + spans_[set].word_count);
  for (const NodeId node : members_[set]) *word_holding(set, node) |= bit_of(node);
}

}  // namespace berth
