#pragma once

#include <thrust/execution_policy.h>
#include <thrust/scatter.h>

#include <map>

#include "kernels/cuda/buffers.cuh"

namespace berth::gpu {

/// The tables on the device. They are sent whole once; after that, only the nodes that changed.
class DeviceTables {
 public:
  explicit DeviceTables(const Stream& stream) : stream_(stream) {}

  const Tables& on_device() const { return tables_; }

  void update(const Tables& host, const TableChanges& changes) {
    if (changes.everything) {
      upload_all(host);
    } else if (!changes.nodes.empty()) {
      upload_nodes(host, changes.nodes);
    }
  }

  /// A topology's domains, which stay as they are until everything changes.
  const DomainId* domains(std::span<const DomainId> host) {
    DeviceBuffer<DomainId>& buffer = topologies_[host.data()];
    return (buffer.span().empty() ? buffer.upload_async(host, stream_) : buffer.span()).data();
  }

 private:
  void upload_all(const Tables& host) {
    topologies_.clear();
    tables_ = {.word_count = host.word_count,
               .column_stride = host.column_stride,
               .columns = columns_.upload_async(host.columns, stream_),
               .sets = sets_.upload_async(host.sets, stream_),
               .set_words = set_words_.upload_async(host.set_words, stream_),
               .shapes = shapes_.upload_async(host.shapes, stream_),
               .code = code_.upload_async(host.code, stream_),
               .asks = asks_.upload_async(host.asks, stream_),
               .preferences = preferences_.upload_async(host.preferences, stream_),
               .scorings = scorings_.upload_async(host.scorings, stream_),
               .curves = curves_.upload_async(host.curves, stream_)};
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
