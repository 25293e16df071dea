#pragma once

#include <thrust/execution_policy.h>
#include <thrust/scatter.h>

#include <map>

#include "kernels/cuda/buffers.cuh"

namespace berth::gpu {

/// The tables on the device. They are sent whole once; after that, only what changed.
class DeviceTables {
 public:
  explicit DeviceTables(const Stream& stream) : stream_(stream) {}

  const Tables& on_device() const { return tables_; }

  void update(const Tables& host, const TableChanges& changes) {
    const bool is_new =
        changes.everything || changes.source != source_ || host.columns.size() != tables_.columns.size();
    source_ = kNoSource;  // An upload that fails leaves nothing to build on.
    if (is_new) {
      topologies_.clear();
      tables_ = {host.word_count, host.column_stride, columns_.upload_async(host.columns, stream_)};
    } else if (!changes.nodes.empty()) {
      upload_nodes(host, changes.nodes);
    }
    if (is_new || changes.sets) upload_sets(host);
    if (is_new || changes.queue) upload_shapes(host);
    source_ = changes.source;
  }

  /// A topology's domains, which stay as they are until everything changes.
  const DomainId* domains(std::span<const DomainId> host) {
    DeviceBuffer<DomainId>& buffer = topologies_[host.data()];
    return (buffer.span().empty() ? buffer.upload_async(host, stream_) : buffer.span()).data();
  }

 private:
  static constexpr std::uint64_t kNoSource = UINT64_MAX;

  void upload_sets(const Tables& host) {
    tables_.sets = sets_.upload_async(host.sets, stream_);
    tables_.set_words = set_words_.upload_async(host.set_words, stream_);
  }

  void upload_shapes(const Tables& host) {
    tables_.shapes = shapes_.upload_async(host.shapes, stream_);
    tables_.code = code_.upload_async(host.code, stream_);
    tables_.asks = asks_.upload_async(host.asks, stream_);
    tables_.preferences = preferences_.upload_async(host.preferences, stream_);
    tables_.scorings = scorings_.upload_async(host.scorings, stream_);
    tables_.curves = curves_.upload_async(host.curves, stream_);
  }

  void upload_nodes(const Tables& host, std::span<const NodeId> nodes) {
    // Thrust's scatter must not write to one place twice.
    distinct_nodes_.assign(nodes.begin(), nodes.end());
    std::sort(distinct_nodes_.begin(), distinct_nodes_.end());
    distinct_nodes_.erase(std::unique(distinct_nodes_.begin(), distinct_nodes_.end()), distinct_nodes_.end());

    changed_places_.host.clear();
    changed_values_.host.clear();
    for (std::size_t column = 0; column < host.columns.size(); column += host.column_stride) {
      for (const NodeId node : distinct_nodes_) {
        changed_places_.host.push_back(column + node);
        changed_values_.host.push_back(host.columns[column + node]);
      }
    }
    const std::span<const std::int64_t> values = changed_values_.upload_async(stream_);
    thrust::scatter(thrust::cuda::par_nosync.on(stream_.get()), values.data(), values.data() + values.size(),
                    changed_places_.upload_async(stream_).data(), columns_.span().data());
  }

  const Stream& stream_;
  std::uint64_t source_ = kNoSource;
  Tables tables_;
  DeviceBuffer<std::int64_t> columns_;
  DeviceBuffer<SetSpan> sets_;
  DeviceBuffer<Word> set_words_;
  DeviceBuffer<Shape> shapes_;
  DeviceBuffer<Instruction> code_;
  DeviceBuffer<Ask> asks_;
  DeviceBuffer<Preference> preferences_;
  DeviceBuffer<Scoring> scorings_;
  DeviceBuffer<CurvePoint> curves_;
  std::map<const DomainId*, DeviceBuffer<DomainId>> topologies_;

  std::vector<NodeId> distinct_nodes_;
  Mirrored<std::size_t> changed_places_;
  Mirrored<std::int64_t> changed_values_;
};

}  // namespace berth::gpu
