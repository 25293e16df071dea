#pragma once

#include <absl/container/inlined_vector.h>

#include <vector>

#include "kernels/aligned.h"
#include "kernels/rules/tables.h"

namespace berth {

/// Sets of nodes. Each is a list of members, and gets a mask only once an expression uses it.
class NodeSets {
 public:
  static constexpr SetId kEmpty = 0;

  NodeSets() { create(); }

  SetId create();
  void insert(SetId set, NodeId node);
  void erase(SetId set, NodeId node);
  std::span<const NodeId> members(SetId set) const { return members_[set]; }

  /// Makes the set readable by kernels, until a node is next inserted into it.
  SetId publish(SetId set) {
    if (!published_[set]) write_mask(set);
    return set;
  }

  /// It changes whenever what kernels read does.
  std::uint64_t version() const { return version_; }

  void fill(Tables& tables) const {
    tables.sets = spans_;
    tables.set_words = words_;
  }

 private:
  void write_mask(SetId set);
  Word* word_holding(SetId set, NodeId node);

  std::vector<absl::InlinedVector<NodeId, 2>> members_;
  std::vector<SetSpan> spans_;
  std::vector<std::uint8_t> published_;
  AlignedVector<Word> words_ = AlignedVector<Word>(kTileWords);
  std::uint64_t version_ = 0;
};

}  // namespace berth
