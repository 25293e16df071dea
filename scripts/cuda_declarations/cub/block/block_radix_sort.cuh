#pragma once

namespace cub {

template <class T, int kThreads, int kItems>
struct BlockRadixSort {
  struct TempStorage {};
  explicit BlockRadixSort(TempStorage& storage);
  void SortDescendingBlockedToStriped(T (&keys)[kItems]);
};

}  // namespace cub
