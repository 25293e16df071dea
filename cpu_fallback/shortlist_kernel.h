// Finds a shape's best few nodes, scoring only those that could be among them.
#pragma once

#include "cpu_fallback/scan_kernels.h"

namespace berth {

template <class Target>
class ShortlistSearch {
 public:
  ShortlistSearch(const MatchedShape& matched, Shortlist& list)
      : matched_(matched), shape_(matched.shape), list_(list), extremes_(list.extremes.values) {}

  /// The nodes that meet every preference go first. They nearly always set a bar that the others
  /// cannot reach, whatever their resources.
  void run() {
    const std::int32_t end = lesser(shape_.affinity.end, shape_.taints.begin + kMostPreferences);
    for (std::int32_t word = 0; word < matched_.tables.word_count; ++word) scan(word, meeting(word, ~Word{0}, end));
    const Word needed = needed_preferences(end);
    for (std::int32_t word = 0; word < matched_.tables.word_count; ++word) {
      scan(word, meeting(word, needed, end) & ~meeting(word, ~Word{0}, end));
    }
  }

 private:
  static constexpr int kLength = 8;
  static constexpr int kMostPreferences = kWordBits;

  /// The eligible nodes that meet the chosen preferences. To meet a taint's is not to have it.
  Word meeting(std::int32_t word, Word chosen, std::int32_t end) const {
    Word nodes = matched_.eligible()[word];
    for (std::int32_t index = shape_.taints.begin; index < end; ++index, chosen >>= 1) {
      const Word preferred = matched_.preferred(index)[word];
      if ((chosen & 1U) != 0) nodes &= index < shape_.taints.end ? ~preferred : preferred;
    }
    return nodes;
  }

  /// The preferences without which a node falls below the cutoff even if it is perfect otherwise.
  Word needed_preferences(std::int32_t end) const {
    const Scoring& scoring = matched_.tables.scorings[shape_.scoring];
    const std::int64_t others =
        kMaxNodeScore * (scoring.fit_weight + (shape_.balanced.empty() ? 0 : scoring.balance_weight) +
                         (shape_.images.empty() ? 0 : scoring.image_weight));
    std::int64_t all_affinity = 0;
    for (const Preference& each : slice(matched_.tables.preferences, shape_.affinity)) all_affinity += each.weight;
    Word needed = 0;
    for (std::int32_t index = shape_.taints.begin; index < end; ++index) {
      const bool is_taint = index < shape_.taints.end;
      const std::int64_t affinity = all_affinity - (is_taint ? 0 : matched_.tables.preferences[index].weight);
      const std::int64_t best = others +
                                scoring.taint_weight * taint_score<ScalarMath>(is_taint ? 1 : 0, extremes_.taints) +
                                scoring.affinity_weight * affinity_score<ScalarMath>(affinity, extremes_.affinity);
      if (best < total_of(list_.cutoff)) needed |= Word{1} << (index - shape_.taints.begin);
    }
    return needed;
  }

  BERTH_RULE void scan(std::int32_t word, Word nodes) {
    for_each_vector<Target>(word, nodes, [&](const auto& lanes, NodeId /*first*/, unsigned bits) {
      const auto keys = matched_.key(lanes, extremes_);
      for (bits &= Target::bits_of(keys > list_.cutoff); bits != 0; bits &= bits - 1) {
        offer(lanes_of<Target>(keys)[std::countr_zero(bits)]);
      }
    });
  }

  /// Without branches, whose outcome here is a coin toss.
  BERTH_RULE void offer(Key key) {
    for (int place = 0; place < kLength; ++place) {
      const Key listed = list_.keys[place];
      list_.keys[place] = greater(listed, key);
      key = lesser(listed, key);
    }
    list_.size = lesser(list_.size + 1, kLength);
    list_.cutoff = list_.keys[kLength - 1];
  }

  const MatchedShape& matched_;
  const Shape& shape_;
  Shortlist& list_;
  Extremes extremes_;
};

template <class Target>
void match_shortlist(const Tables& tables, const ShortlistJob& job) {
  const MatchedShape matched = evaluate_masks<Target>(tables, job.shape, job.masks);
  Shortlist list{find_extremes<Target>(matched)};
  if (list.extremes.taint_witness != kNoNode) ShortlistSearch<Target>(matched, list).run();
  *job.shortlist = list;
}

}  // namespace berth
