#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/base/check.h"

namespace berth {

/// A list of changes, from which whatever was computed earlier is repaired. Positions only grow.
template <class Entry>
class Journal {
 public:
  void append(Entry entry) { entries_.push_back(entry); }
  /// For a change that no entry can describe. Every reader then rebuilds.
  void invalidate() {
    begin_ = end() + 1;
    entries_.clear();
  }
  /// A reader that is further behind than this rebuilds.
  void keep_at_least(std::size_t entries) {
    if (entries_.size() <= 2 * entries) return;
    begin_ = end() - entries;
    entries_.erase(entries_.begin(), entries_.end() - static_cast<std::ptrdiff_t>(entries));
  }

  std::size_t begin() const { return begin_; }
  std::size_t end() const { return begin_ + entries_.size(); }
  /// It lasts until the next change.
  std::span<const Entry> since(std::size_t position) const {
    BERTH_CHECK(position >= begin_);
    return std::span(entries_).subspan(position - begin_);
  }

 private:
  std::vector<Entry> entries_;
  std::size_t begin_ = 1;  ///< So that a new cursor is behind.
};

/// How far one reader has got in a journal.
class JournalCursor {
 public:
  /// Takes the unread entries. Nothing if the reader is new or too far behind, and must rebuild.
  template <class Entry>
  std::optional<std::span<const Entry>> advance(const Journal<Entry>& journal) {
    const std::size_t from = std::exchange(position_, journal.end());
    return from < journal.begin() ? std::nullopt : std::optional(journal.since(from));
  }

  /// Leaves them unread.
  template <class Entry>
  std::span<const Entry> peek(const Journal<Entry>& journal) const {
    return journal.since(position_);
  }

 private:
  std::size_t position_ = 0;
};

}  // namespace berth
