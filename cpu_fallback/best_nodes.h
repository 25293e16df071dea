// Two ways to find the best of a set of nodes. Each takes the set a tile at a time.
#pragma once

#include "cpu_fallback/estimator.h"
#include "cpu_fallback/scan_kernels.h"

namespace berth {

using TileMask = std::array<Word, kTileWords>;

/// The greatest keys so far.
class BestKeys {
 public:
  static constexpr int kLength = 8;

  /// Without branches, whose outcome here is a coin toss.
  BERTH_RULE void offer(Key key) {
    for (Key& holder : keys_) {
      const Key loser = lesser(holder, key);
      holder = greater(holder, key);
      key = loser;
    }
  }

  BERTH_RULE Key cutoff() const { return keys_.back(); }

  BERTH_RULE void write(Shortlist& list) const {
    list.size = 0;
    for (int place = 0; place < kLength; ++place) {
      list.keys[place] = keys_[place];
      list.size += keys_[place] != kInfeasible ? 1 : 0;
    }
    list.cutoff = cutoff();
  }

 private:
  std::array<Key, kLength> keys_{};
};

/// Scores every node of the set.
template <class Target>
class ExhaustiveSearch {
 public:
  ExhaustiveSearch(const MatchedShape& matched, const Extremes& extremes) : scorer_(matched, extremes) {}

  void add(std::int32_t first_word, const TileMask& nodes) {
    for (int word = 0; word < kTileWords; ++word) {
      for (Vectors<Target::kWidth> vectors(first_word + word, nodes[word]); vectors.next();) {
        const auto keys = scorer_.key(typename Target::Adjacent(vectors.first));
        for (unsigned bits = vectors.bits & Target::bits_of(keys > best_.cutoff()); bits != 0; bits &= bits - 1) {
          best_.offer(lanes_of<Target>(keys)[std::countr_zero(bits)]);
        }
      }
    }
  }

  const BestKeys& finish() { return best_; }

 private:
  Scorer<AnyAsks> scorer_;
  BestKeys best_;
};

/// For plain shapes. Bounds every node of the set, scores the most promising one of each lane to
/// set a bar, and then scores only the nodes whose bound reaches it.
template <class Target>
class BoundedSearch {
 public:
  BoundedSearch(const MatchedShape& matched, const Extremes& extremes)
      : matched_(matched), scorer_(matched, extremes), estimator_(matched, extremes) {
    for (int index = 0; index < matched.shape.mask_count() - 1; ++index) gains_[index] = estimator_.gain(matched.shape.taints.begin + index);
  }

  static bool serves(const Shape& shape) { return shape.is_plain && shape.mask_count() <= kMostPreferences; }

  void add(std::int32_t first_word, const TileMask& nodes) {
    if (count_ + kTileNodes / kWidth > kCapacity) finish();
    for (unsigned words = Target::Tile::load(nodes.data()).occupied_words(); words != 0; words &= words - 1) {
      const int word = std::countr_zero(words);
      for (int offset = 0; offset < kWordBits; offset += kWidth) {
        const auto bits = static_cast<unsigned>(nodes[word] >> offset) & kLaneBits;
        vectors_[count_] = {(first_word + word) * kWordBits + offset, bits};
        count_ += bits != 0 ? 1 : 0;
      }
    }
  }

  const BestKeys& finish() {
    if (count_ > 0) {
      score_lane_leaders(compute_bounds());
      score_contenders();
    }
    count_ = 0;
    return best_;
  }

 private:
  using Floats = typename Estimator<Target>::Floats;
  using Indexes = decltype(Floats{} < Floats{});
  static constexpr int kWidth = Estimator<Target>::kWidth;
  static constexpr unsigned kLaneBits = (1U << kWidth) - 1;
  static constexpr int kCapacity = 4 * kTileNodes / kWidth;
  static constexpr int kMostPreferences = 64;

  struct Vector {
    NodeId first;
    unsigned bits;
  };

  float bar() const { return static_cast<float>(greater<std::int64_t>(total_of(best_.cutoff()), 0)); }

  /// Gives, for each lane, the vector with the greatest bound.
  Indexes compute_bounds() {
    const Estimator<Target> estimator = estimator_;  // A local copy stays in registers.
    const int preferences = matched_.shape.mask_count() - 1;
    Floats greatest = Estimator<Target>::kRuledOut - Floats{};
    Indexes leaders{};
    for (int index = 0; index < count_; ++index) {
      const auto [first, bits] = vectors_[index];
      Floats gains{};
      const Word* word = matched_.eligible() + word_of(first);
      for (int preference = 0; preference < preferences; ++preference) {
        word += matched_.tables.word_count;
        gains = Estimator<Target>::where(static_cast<unsigned>(*word >> (first & (kWordBits - 1))), gains + gains_[preference], gains);
      }
      const Floats bound = bounds_[index] = estimator.bound(first, bits, gains);
      leaders = bound > greatest ? index : leaders;
      greatest = greater(bound, greatest);
    }
    return leaders;
  }

  void score_lane_leaders(Indexes leaders) {
    int waiting = 0;
    const float least = bar();
    for (int lane = 0; lane < kWidth; ++lane) {
      waiting_[waiting] = vectors_[leaders[lane]].first + lane;
      waiting += bounds_[leaders[lane]][lane] >= least ? 1 : 0;
      bounds_[leaders[lane]][lane] = Estimator<Target>::kRuledOut;
    }
    score(waiting);
  }

  void score_contenders() {
    int waiting = 0;
    float least = bar();
    for (int index = 0; index < count_; ++index) {
      for (unsigned bits = Target::bits_of_floats(bounds_[index] >= least); bits != 0; bits &= bits - 1) {
        waiting_[waiting++] = vectors_[index].first + std::countr_zero(bits);
      }
      if (waiting >= kWordBits) {
        score(std::exchange(waiting, 0));
        least = bar();
      }
    }
    score(waiting);
  }

  [[gnu::noinline, gnu::flatten]] void score(int waiting) {
    for (int lane = 0; lane < Target::kWidth; ++lane) waiting_[waiting + lane] = 0;
    BestKeys best = best_;
    for (int done = 0; done < waiting; done += Target::kWidth) {
      const auto keys = scorer_.key(Target::listed(&waiting_[done]));
      const unsigned filled = (1U << lesser(waiting - done, Target::kWidth)) - 1;
      for (unsigned bits = filled & Target::bits_of(keys > best.cutoff()); bits != 0; bits &= bits - 1) {
        best.offer(lanes_of<Target>(keys)[std::countr_zero(bits)]);
      }
    }
    best_ = best;
  }

  MatchedShape matched_;
  Scorer<PlainAsks> scorer_;
  Estimator<Target> estimator_;
  BestKeys best_;
  int count_ = 0;
  std::array<float, kMostPreferences> gains_;
  std::array<Vector, kCapacity + 1> vectors_;
  std::array<Floats, kCapacity> bounds_;
  std::array<NodeId, kWordBits + kWidth + Target::kWidth> waiting_;
};

}  // namespace berth
