#pragma once

namespace cub {

template <class T, int kThreads>
struct BlockReduce {
  struct TempStorage {};
  explicit BlockReduce(TempStorage& storage);
  template <class Combine>
  T Reduce(T value, Combine combine);
};

}  // namespace cub
