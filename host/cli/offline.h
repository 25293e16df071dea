// What the offline verbs do before and after their own work.
#pragma once

#include "host/base/stopwatch.h"
#include "host/cli/arguments.h"
#include "host/kube/credentials.h"
#include "host/manifest/load.h"
#include "host/plan/engine.h"
#include "host/report/verbs.h"

namespace berth {

class OfflineRun {
 public:
  /// Reads the configurations and the input, and applies the what-if flags.
  OfflineRun(std::string_view verb, const OfflineArguments& arguments, const std::string& sample_path = "");

  /// Of objects that name none.
  std::string_view name_space() const;
  Cluster& cluster() { return loaded_.cluster; }
  std::span<const Pod> sample() const { return loaded_.sample; }
  /// The first call chooses the backend, for the pods that are pending then.
  plan::Engine engine(std::size_t config = 0);
  /// Call it before engine(), whose backend is then the CPU.
  Backend& replay_backend(std::size_t variants);
  std::span<const SchedulerConfig> configs() const { return configs_; }
  /// The flags that can differ between variants. Reads the files that they and `more_models` name for nodes.
  plan::VariantFlags variant_flags(std::span<const std::string> more_models = {}) const;
  bool draws_nodes() const { return arguments_.output == "html"; }

  void warn(const std::string& text);
  /// For the verbs that move running pods, and place no others.
  void warn_of_pending_pods(bool only_new = false);
  /// Writes the answer. Unless the verb has set them, the heat map shows the input and the outcome.
  ExitStatus finish(const Answer& answer, const StageSeconds* stages = nullptr);

  Panels panels;

 private:
  void name_profiles(std::span<const Decision> decisions);

  const OfflineArguments& arguments_;
  Stopwatch stopwatch_;
  Provenance provenance_;
  std::vector<SchedulerConfig> configs_;
  std::optional<kube::Connection> connection_;
  Loaded& loaded_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Backend> replay_backend_;
};

/// The process is about to end, and freeing a million small objects would only delay that.
template <class T>
T& keep_until_exit(T&& value) {
  static std::vector<T*>& kept = *new std::vector<T*>;
  return *kept.emplace_back(new T(std::forward<T>(value)));
}

}  // namespace berth
