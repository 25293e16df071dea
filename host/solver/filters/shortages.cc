#include "host/solver/filters/shortages.h"

namespace berth {

void Shortages::catch_up(Amounts amounts, std::int32_t word_count) {
  const std::int64_t* values = amounts.by_node;
  const auto changed = cursor_.advance(amounts.changes);
  if (!changed || (widenings_ += changed->size()) > words_.size() * kWordBits / 4) {
    widenings_ = 0;
    words_.resize(word_count);
    unsettled_.resize(word_count);
    for (Extent& word : words_) {
      const auto [least, most] = std::ranges::minmax(std::span(std::exchange(values, values + kWordBits), kWordBits));
      word = {least, most};
    }
    return;
  }
  // An extent that is too wide only settles fewer words.
  for (const NodeId node : *changed) {
    Extent& word = words_[word_of(node)];
    word = {std::min(word.least, values[node]), std::max(word.most, values[node])};
  }
}

std::int32_t Shortages::find(const ReserveContext& context, Amounts amounts, std::int64_t amount,
                             std::span<const Word> among, std::span<Word> found) {
  const Tables& tables = context.queue.tables();
  catch_up(amounts, tables.word_count);
  Word any_unsettled = 0;
  for (std::size_t word = 0; word < words_.size(); ++word) {
    const Word some_short = among[word] & -Word{!has_room(words_[word].least, amount)};
    found[word] = some_short & -Word{!has_room(words_[word].most, amount)};
    any_unsettled |= unsettled_[word] = some_short & ~found[word];
  }
  if (any_unsettled != 0) {
    context.host.keep_short(tables, amounts.by_node, amount, unsettled_.data());
    std::ranges::transform(found, unsettled_, found.begin(), std::bit_or{});
  }
  return context.host.count_nodes(tables, found.data());
}

}  // namespace berth
