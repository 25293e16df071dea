#include <thrust/system_error.h>

#include <algorithm>
#include <optional>

#include "kernels/cuda/count_kernel.cuh"
#include "kernels/cuda/cuda_backend.h"
#include "kernels/cuda/device_tables.cuh"
#include "kernels/cuda/mask_kernel.cuh"
#include "kernels/cuda/replay_kernel.cuh"
#include "kernels/cuda/score_kernels.cuh"

namespace berth {
namespace gpu {
namespace {

/// One batch's way through the device, whatever its size: tasks go up, five kernels run, results come down.
class RoundTrip {
 public:
  RoundTrip(const Stream& stream, DeviceTables& tables) : stream_(stream), tables_(tables) {}

  void run(const Tables& host, const Batch& batch) {
    write_tasks(host, batch);
    run_kernels(tables_.on_device(), batch);
    masks_.download_async(stream_);
    counts_.download_async(stream_);
    extremes_.download_async(stream_);
    keys_.download_async(stream_);
    shortlists_.download_async(stream_);
    stream_.wait();
    hand_over(host, batch);
  }

 private:
  std::int32_t next_mask() const { return static_cast<std::int32_t>(expressions_.host.size()); }

  /// Tasks and results are in the order rows, shortlists, counts.
  void write_tasks(const Tables& host, const Batch& batch) {
    expressions_.host.clear();
    shape_tasks_.host.clear();
    count_tasks_.host.clear();
    arrivals_.host.clear();
    count_total_ = 0;
    for (const RowJob& job : batch.rows) add_shape(host, job.shape);
    for (const ShortlistJob& job : batch.shortlists) add_shape(host, job.shape);
    for (const CountJob& job : batch.counts) add_counts(job);
  }

  void add_shape(const Tables& host, ShapeId id) {
    const Shape& shape = host.shapes[id];
    shape_tasks_.host.push_back({id, next_mask()});
    for (std::int32_t mask = 0; mask < shape.mask_count(); ++mask)
      expressions_.host.push_back(mask_expression(host, shape, mask));
  }

  void add_counts(const CountJob& job) {
    for (const auto& [arrivals, weight] : job.sources) {
      const auto begin = static_cast<std::int32_t>(arrivals_.host.size());
      arrivals_.host.insert(arrivals_.host.end(), arrivals.begin(), arrivals.end());
      const auto end = static_cast<std::int32_t>(arrivals_.host.size());
      for (std::int32_t from = begin; from < end; from += CountTask::kMostArrivals) {
        const Range stretch{from, std::min(end, from + CountTask::kMostArrivals)};
        count_tasks_.host.push_back({stretch, weight, next_mask(), tables_.domains(job.domain_of), count_total_});
      }
    }
    expressions_.host.push_back(job.included);
    count_total_ += job.counts.size();
  }

  void run_kernels(const Tables& tables, const Batch& batch) {
    const auto rows = static_cast<unsigned>(batch.rows.size());
    const auto lists = static_cast<unsigned>(batch.shortlists.size());
    const std::span<Word> masks = masks_.device.resize(expressions_.host.size() * tables.word_count);
    const std::span<std::int64_t> counts = counts_.device.zeros_async(count_total_, stream_);
    WitnessedExtremes* extremes = extremes_.device.resize(rows + lists).data();
    const ShapeTask* shapes = shape_tasks_.upload_async(stream_).data();

    launch("evaluating masks", stream_, evaluate_masks, blocks_for(masks.size()), tables,
           expressions_.upload_async(stream_), masks.data());
    launch("counting pods", stream_, count_domains, static_cast<unsigned>(count_tasks_.host.size()), tables,
           count_tasks_.upload_async(stream_).data(), arrivals_.upload_async(stream_).data(), masks.data(),
           counts.data());
    launch("finding extremes", stream_, find_extremes, rows + lists, tables, shapes, masks.data(), extremes);
    launch("scoring rows", stream_, score_rows, {rows, blocks_for(tables.padded_nodes())}, tables, shapes, masks.data(),
           extremes, keys_.device.resize(std::size_t{rows} * tables.padded_nodes()).data());
    launch("selecting shortlists", stream_, select_shortlists, lists, tables, shapes + rows, masks.data(),
           extremes + rows, shortlists_.device.resize(lists).data());
  }

  void hand_over(const Tables& host, const Batch& batch) {
    auto masks = masks_.host.cbegin();
    const auto take = [](auto& from, std::size_t count, auto* into) {
      std::copy_n(from, count, into);
      from += static_cast<std::ptrdiff_t>(count);
    };
    const auto mask_words = [&host](ShapeId id) {
      return static_cast<std::size_t>(host.shapes[id].mask_count()) * host.word_count;
    };

    auto keys = keys_.host.cbegin();
    auto extremes = extremes_.host.cbegin();
    for (const RowJob& job : batch.rows) {
      take(masks, mask_words(job.shape), job.masks);
      take(keys, host.padded_nodes(), job.keys);
      *job.extremes = (extremes++)->values;
    }
    auto shortlists = shortlists_.host.cbegin();
    for (const ShortlistJob& job : batch.shortlists) {
      take(masks, mask_words(job.shape), job.masks);
      take(shortlists, 1, job.shortlist);
    }
    auto counts = counts_.host.cbegin();
    for (const CountJob& job : batch.counts) {
      take(masks, host.word_count, job.included_mask);
      take(counts, job.counts.size(), job.counts.data());
    }
  }

  const Stream& stream_;
  DeviceTables& tables_;

  Mirrored<Range> expressions_;
  Mirrored<ShapeTask> shape_tasks_;
  Mirrored<CountTask> count_tasks_;
  Mirrored<Arrival> arrivals_;
  std::size_t count_total_ = 0;

  Mirrored<Word> masks_;
  Mirrored<std::int64_t> counts_;
  Mirrored<WitnessedExtremes> extremes_;
  Mirrored<Key> keys_;
  Mirrored<Shortlist> shortlists_;
};

/// The jobs from `first` on, and at most `count` of them.
Batch part_of(const Batch& batch, std::size_t first, std::size_t count) {
  Batch part;
  std::size_t index = 0;
  const auto take = [&](const auto& jobs, auto& into) {
    for (const auto& job : jobs) {
      if (index++ >= first && part.size() < count) into.push_back(job);
    }
  };
  take(batch.rows, part.rows);
  take(batch.shortlists, part.shortlists);
  take(batch.counts, part.counts);
  return part;
}

class CudaBackend final : public Backend {
 public:
  std::string_view name() const override { return "cuda"; }
  /// Lists of kShortlistCapacity seldom run out within twice this many pods, which is as old as they get.
  std::int32_t batch_pods() const override { return 128; }
  bool has_long_shortlists() const override { return true; }
  bool has_worked() const override { return has_worked_; }

  void match(const Tables& host, const TableChanges& changes, const Batch& batch) override {
    try {
      update_tables(host, changes);
      if (batch.size() > most_jobs_ || !try_run(host, batch)) match_in_parts(host, batch);
      has_worked_ = true;
    } catch (const thrust::system_error& error) {
      throw BackendError(std::string("CUDA failed: ") + error.what());
    }
  }

  std::int32_t replays_at_once() const override { return ReplayTrip::most_warps(); }

  void replay(const replay::Job& job, std::span<replay::Totals> totals) override {
    replays_.run(job, totals);
    has_worked_ = true;
  }

 private:
  void update_tables(const Tables& host, const TableChanges& changes) {
    try {
      tables_.update(host, changes);
    } catch (const OutOfDeviceMemory&) {
      free_trip();
      tables_.update(host, changes);
    }
  }

  /// False if the batch does not fit, and later ones are then made smaller.
  bool try_run(const Tables& host, const Batch& batch) {
    try {
      trip_->run(host, batch);
      is_trip_fresh_ = false;
      return true;
    } catch (const OutOfDeviceMemory&) {
      if (batch.size() == 1 && is_trip_fresh_) throw;
      most_jobs_ = std::max<std::size_t>(batch.size() / 2, 1);
      free_trip();
      return false;
    }
  }

  void match_in_parts(const Tables& host, const Batch& batch) {
    for (std::size_t done = 0; done < batch.size();) {
      const Batch part = part_of(batch, done, most_jobs_);
      if (try_run(host, part)) done += part.size();
    }
  }

  void free_trip() {
    stream_.wait();
    trip_.emplace(stream_, tables_);
    is_trip_fresh_ = true;
  }

  Stream stream_;
  DeviceTables tables_{stream_};
  std::optional<RoundTrip> trip_{std::in_place, stream_, tables_};
  ReplayTrip replays_{stream_};
  std::size_t most_jobs_ = SIZE_MAX;
  bool has_worked_ = false;

  bool is_trip_fresh_ = true;  ///< It holds no memory from an earlier batch.
};

}  // namespace
}  // namespace gpu

std::string find_cuda_device() {
  // With no driver at all, every other call blames the driver's version.
  int driver = 0;
  gpu::check(cudaDriverGetVersion(&driver), "asking for the driver's version");
  if (driver == 0) throw BackendError("no NVIDIA driver is installed");
  if (driver / 1000 < CUDART_VERSION / 1000) {
    throw BackendError("the NVIDIA driver supports CUDA " + std::to_string(driver / 1000) + "." +
                       std::to_string(driver % 1000 / 10) + ", and berth needs " +
                       std::to_string(CUDART_VERSION / 1000));
  }

  constexpr int kOldestMajor = 8;
  cudaDeviceProp device{};
  gpu::check(cudaGetDeviceProperties(&device, 0), "looking for a GPU");
  std::string name = std::data(device.name);
  if (device.major < kOldestMajor) throw BackendError(name + " is older than compute capability 8.0");
  return name;
}

std::unique_ptr<Backend> make_cuda_backend() {
  find_cuda_device();
  gpu::check(cudaSetDevice(0), "starting the GPU");
  return std::make_unique<gpu::CudaBackend>();
}

}  // namespace berth
