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
      : scorer_(matched, extremes), estimator_(matched, extremes) {}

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
  using Bounds = typename Estimator<Target>::Bounds;
  using Indexes = Bounds;
  static constexpr int kWidth = Estimator<Target>::kWidth;
  static constexpr unsigned kLaneBits = (1U << kWidth) - 1;
  static constexpr int kCapacity = 3 * kTileNodes / kWidth;

  struct Vector {
    NodeId first;
    unsigned bits;
  };

  std::int32_t bar() const { return estimator_.bar_for(best_.cutoff()); }

  /// Gives, for each lane, the vector with the greatest bound.
  Indexes compute_bounds() {
    const Estimator<Target> estimator = estimator_;  // A local copy stays in registers.
    Bounds greatest = Estimator<Target>::kRuledOut - Bounds{};
    Indexes leaders{};
    for (int index = 0, count = count_; index < count; ++index) {
      const Bounds bound = bounds_[index] = estimator.bound(vectors_[index].first, vectors_[index].bits);
      leaders = bound > greatest ? index : leaders;
      greatest = greater(bound, greatest);
    }
    return leaders;
  }

  void score_lane_leaders(Indexes leaders) {
    int waiting = 0;
    const std::int32_t least = bar();
    for (int lane = 0; lane < kWidth; ++lane) {
      waiting_[waiting] = vectors_[leaders[lane]].first + lane;
      waiting += bounds_[leaders[lane]][lane] >= least ? 1 : 0;
      bounds_[leaders[lane]][lane] = Estimator<Target>::kRuledOut;
    }
    score(waiting);
  }

  void score_contenders() {
    int waiting = 0;
    std::int32_t least = bar();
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

  Scorer<PlainAsks> scorer_;
  Estimator<Target> estimator_;
  BestKeys best_;
  int count_ = 0;
  std::array<Vector, kCapacity + 1> vectors_;
  std::array<Bounds, kCapacity> bounds_;
  std::array<NodeId, kWordBits + kWidth + Target::kWidth> waiting_;
};

}  // namespace berth
