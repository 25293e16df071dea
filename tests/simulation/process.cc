#include "tests/simulation/process.h"

namespace berth::simulation {

class Process::Thread final : public kube::Loop {
 public:
  explicit Thread(Process& process) : process_(process), network_(process.network_), timeline_(network_.timeline) {}

  Time now() const override { return timeline_.now(); }
  absl::Time date() const override { return absl::UnixEpoch() + absl::FromChrono(now().time_since_epoch()); }
  double random() override { return timeline_.below(1000) / 1000.0; }

  void post(Task task) override {
    last_post_ = std::max(last_post_, now() + timeline_.up_to(5ms));
    process_.at(last_post_, std::move(task));
  }

  kube::CancelHandle after(Duration delay, Task task) override {
    calls_[++last_id_] = [task = std::move(task)](const kube::Reply&) { task(); };
    answer(last_id_, now() + delay, {});
    return {*this, last_id_};
  }

  kube::CancelHandle send(kube::Request request, kube::OnReply on_reply) override {
    const std::uint64_t id = ++last_id_;
    calls_[id] = std::move(on_reply);
    answer(id, now() + request.timeout, {.body = "timed out", .has_timed_out = true});
    if (request.path.find("/leases") == std::string::npos &&
        is_cut_off(request.body.empty() ? Loss::kReads : Loss::kWrites))
      return {*this, id};
    if (now() < network_.down_until || is_unlucky()) {
      if (timeline_.chance(70)) answer(id, now() + delay(), {timeline_.one_of({0, 500, 503})});
    } else if (now() < network_.flooded_until) {
      answer(id, now() + delay(), {kube::Reply::kTooManyRequests, "", 1s});
    } else if (request.on_bytes) {
      const std::string& path = request.path;
      const Version version = std::stoll(path.substr(path.find("resourceVersion=") + 16));
      const std::chrono::seconds lifetime(std::stoi(path.substr(path.find("timeoutSeconds=") + 15)));
      process_.at(now() + lifetime, [this, id] {
        if (!is_cut_off(Loss::kReads)) answer(id, now(), {200});
      });
      stream({id, path.substr(0, path.find('?')), version, request.on_bytes});
    } else {
      exchange(id, std::move(request));
    }
    return {*this, id};
  }

 private:
  struct Watch {
    std::uint64_t id;
    std::string collection;
    Version version;
    std::function<void(std::string_view)> on_bytes;
  };

  bool is_cut_off(Loss loss) { return now() < process_.cut_until_[loss]; }
  bool is_unlucky() { return timeline_.chance(network_.fault_percent); }
  /// Less than the margin between a Lease's renewal deadline and its end, as the Lease itself assumes.
  Duration delay() { return timeline_.up_to(is_unlucky() ? 3s : Duration(40ms)); }

  void cancel(std::uint64_t id) override { static_cast<void>(calls_.extract(id)); }

  void answer(std::uint64_t id, Time due, kube::Reply reply, Task first = {}) {
    process_.at(due, [this, id, reply = std::move(reply), first = std::move(first)] {
      const auto call = calls_.extract(id);
      if (call && first) first();
      if (call) call.mapped()(reply);
    });
  }

  /// A request that has left is applied even if its sender hangs up or dies.
  void exchange(std::uint64_t id, kube::Request request) {
    const Task before = request.body.empty() ? Task() : network_.on_write(process_, request);
    const bool loses_reply = is_unlucky();
    timeline_.at(now() + delay(), [this, id, before, loses_reply, request = std::move(request), &api = network_.api,
                                   alive = std::weak_ptr(process_.alive_)] {
      if (before) before();
      const kube::Reply reply = api.serve(request);
      if (alive.expired()) return;
      if (loses_reply) return answer(id, now() + delay(), {.body = "connection reset"});
      const std::string collection = request.path.substr(0, request.path.find('?'));
      answer(id, now() + delay(), reply,
             [this, collection, version = api.version()] { process_.note_delivered(collection, version); });
    });
  }

  void stream(Watch watch) {
    // The other kinds stay empty.
    if (watch.collection != kPodsPath && watch.collection != kNodesPath && !watch.collection.ends_with("a1/podgroups"))
      return;
    const Duration pause = watch.collection == kPodsPath ? delay() * 5 : delay() * 20;
    process_.at(now() + std::min<Duration>(pause, 4s) + 1ms, [this, watch]() mutable {
      if (!calls_.contains(watch.id)) return;
      if (is_cut_off(Loss::kReads)) return stream(std::move(watch));
      if (now() < network_.down_until || (is_unlucky() && timeline_.chance(20))) {
        return answer(watch.id, now(), {timeline_.one_of({0, 200, 410})});
      }
      std::string bytes;
      for (const FakeApi::Event& event : std::span(network_.api.history).subspan(watch.version)) {
        if (event.collection == watch.collection) bytes += event.line;
      }
      watch.version = network_.api.version();
      if (!bytes.empty()) {
        const std::size_t cut = timeline_.below(static_cast<int>(bytes.size()));
        watch.on_bytes(bytes.substr(0, cut));
        watch.on_bytes(bytes.substr(cut));
        process_.note_delivered(watch.collection, watch.version);
      }
      stream(std::move(watch));
    });
  }

  Process& process_;
  Network& network_;
  Timeline& timeline_;
  std::map<std::uint64_t, kube::OnReply> calls_;
  std::uint64_t last_id_ = 0;
  Time last_post_;
};

Process::Process(Network& network, const SchedulerConfig& config, const live::SchedulerOptions& options)
    : network_(network),
      identity_(options.identity),
      decider_(config, *backend_, host_kernels(InstructionSet::kPortable)) {
  while (threads_.size() < 3) threads_.push_back(std::make_unique<Thread>(*this));
  replica_.emplace(live::Loops{*threads_[0], *threads_[1], *threads_[2]}, config, options, decider_, metrics_);
}

Process::~Process() = default;

void Process::at(Time due, Task task) {
  network_.timeline.at(due, [this, task = std::move(task), alive = std::weak_ptr(alive_)] {
    if (alive.expired()) return;
    overdue_.push_back(task);
    if (network_.timeline.now() < frozen_until_) {
      if (overdue_.size() == 1) at(frozen_until_, [] {});
      return;
    }
    for (const Task& each : std::exchange(overdue_, {})) each();
  });
}

void Process::note_delivered(const std::string& collection, Version version) {
  at(network_.timeline.now() + 10ms, [this, collection, version] { seen_[collection] = version; });
}

}  // namespace berth::simulation
