#pragma once

#include "cpu_fallback/kernel_set.h"
#include "cpu_fallback/shortlist_kernel.h"
#include "cpu_fallback/warp.h"
#include "kernels/replay/replay.h"

namespace berth {

/// The entry points for one target. Each is flattened: a helper that was left out of line could be
/// merged by the linker with a copy built for another instruction set.
template <class Target>
struct EntryPoints {
  /// Amounts too large for a double go to the portable kernels.
  static bool delegates(const Shape& shape) { return Target::kWidth > 1 && shape.needs_integers; }

  [[gnu::flatten]] static void evaluate(const Tables& tables, Range expression, Word* mask) {
    evaluate_mask<Target>(tables, expression, mask);
  }

  [[gnu::flatten]] static void shortlist(const Tables& tables, const ShortlistJob& job) {
    if (delegates(tables.shapes[job.shape])) return portable_kernels().host.shortlist(tables, job);
    const MatchedShape matched = evaluate_masks<Target>(tables, job.shape, job.masks);
    job.shortlist->extremes = find_extremes<Target>(matched);
    refill(matched, *job.shortlist);
  }

  [[gnu::flatten, gnu::noinline]] static void refill(const MatchedShape& matched, Shortlist& list) {
    if (delegates(matched.shape)) return portable_kernels().host.refill(matched, list);
    search_shortlist<Target>(matched, list);
  }

  [[gnu::flatten]] static void some_keys(const MatchedShape& matched, const Extremes& extremes,
                                         std::span<const NodeId> nodes, Key* keys) {
    if (delegates(matched.shape)) return portable_kernels().host.rescore(matched, extremes, nodes, keys);
    if (matched.shape.is_plain) return rescore<Target, PlainAsks>(matched, extremes, nodes, keys);
    rescore<Target, AnyAsks>(matched, extremes, nodes, keys);
  }

  [[gnu::flatten, gnu::noinline]] static void all_keys(const MatchedShape& matched, const Extremes& extremes,
                                                       Key* keys) {
    if (delegates(matched.shape)) return portable_kernels().host.score_row(matched, extremes, keys);
    if (matched.shape.is_plain) return score_row<Target, PlainAsks>(matched, extremes, keys);
    score_row<Target, AnyAsks>(matched, extremes, keys);
  }

  [[gnu::flatten]] static void row(const Tables& tables, const RowJob& job) {
    const MatchedShape matched = evaluate_masks<Target>(tables, job.shape, job.masks);
    *job.extremes = find_extremes<Target>(matched).values;
    all_keys(matched, *job.extremes, job.keys);
  }

  [[gnu::flatten]] static KeySummary summary(const Key* keys, Word among) { return summarise<Target>(keys, among); }

  [[gnu::flatten]] static void shortage(const Tables& tables, const std::int64_t* column, std::int64_t amount,
                                        Word* mask) {
    keep_short<Target>(tables, column, amount, mask);
  }

  [[gnu::flatten]] static std::int32_t count(const Tables& tables, const Word* mask) {
    std::int32_t nodes = 0;
    for (std::int32_t word = 0; word < tables.word_count; ++word) nodes += std::popcount(mask[word]);
    return nodes;
  }

  [[gnu::flatten]] static replay::Totals one_replay(const replay::Job& job, const replay::Variant& variant,
                                                    std::byte* memory) {
    return replay::Replay<HostWarp<Target>>(job, variant, memory).run();
  }

  static constexpr KernelSet kSet{{evaluate, shortlist, row, refill, some_keys, all_keys, summary, shortage, count},
                                  one_replay};
};

}  // namespace berth
