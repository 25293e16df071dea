#include "host/solver/filters/shortages.h"

namespace berth {

Shortages::Shortages(const ReserveContext& context)
    : context_(context),
      columns_(context.queue.tables().columns.size() / context.queue.tables().column_stride),
      unsettled_(context.queue.tables().word_count) {}

std::span<const Shortages::Extent> Shortages::extents(Column column) {
  const Tables& tables = context_.queue.tables();
  const std::int64_t* values = tables.column(column);
  Summary& summary = columns_[column];
  const auto changed = summary.cursor.advance(context_.journal());
  if (!changed || std::ssize(*changed) > tables.word_count) {
    summary.words.resize(tables.word_count);
    for (Extent& word : summary.words) {
      const auto [least, most] = std::ranges::minmax(std::span(std::exchange(values, values + kWordBits), kWordBits));
      word = {least, most};
    }
    return summary.words;
  }
  // An extent that is too wide only settles fewer words.
  for (const NodeId node : *changed) {
    Extent& word = summary.words[word_of(node)];
    word = {std::min(word.least, values[node]), std::max(word.most, values[node])};
  }
  return summary.words;
}

std::int32_t Shortages::find(Column column, std::int64_t amount, std::span<const Word> among, std::span<Word> found) {
  const std::span<const Extent> words = extents(column);
  const Tables& tables = context_.queue.tables();
  Word any_unsettled = 0;
  for (std::size_t word = 0; word < words.size(); ++word) {
    const Word some_short = among[word] & -Word{!has_room(words[word].least, amount)};
    found[word] = some_short & -Word{!has_room(words[word].most, amount)};
    any_unsettled |= unsettled_[word] = some_short & ~found[word];
  }
  if (any_unsettled != 0) {
    context_.host.keep_short(tables, column, amount, unsettled_.data());
    std::ranges::transform(found, unsettled_, found.begin(), std::bit_or{});
  }
  return context_.host.count_nodes(tables, found.data());
}

}  // namespace berth
