// A KubeSchedulerConfiguration with its defaults applied.
#pragma once

#include <chrono>

#include "host/base/endpoint.h"
#include "host/model/profile.h"

namespace berth {

struct Extender {
  Endpoint server;
  std::string filter_verb;
  std::string prioritize_verb;
  std::string preempt_verb;
  std::string bind_verb;
  std::int32_t weight = 0;
  bool node_cache_capable = false;
  bool ignorable = false;
  std::chrono::milliseconds timeout{5000};

  std::vector<Symbol> managed_resources;

  bool manages(const PodSpec& spec) const;
  bool judges_nodes() const { return !filter_verb.empty() || !prioritize_verb.empty(); }
};

struct LeaseTerms {
  std::string name_space;
  std::string name;
  std::chrono::milliseconds duration{15'000};
  std::chrono::milliseconds renew_deadline{10'000};
  std::chrono::milliseconds retry_period{2'000};
};

/// What only a running scheduler reads.
struct LiveSettings {
  std::string kubeconfig;
  bool elects_leader = true;
  LeaseTerms lease;
  std::chrono::seconds first_backoff{1};
  std::chrono::seconds longest_backoff{10};
  std::optional<Extender> binder;  ///< The extender that binds the pods that it manages.
};

class ExtenderCalls;

struct SchedulerConfig {
  std::vector<Profile> profiles{1};
  std::vector<Extender> extenders;  ///< In the order in which they are called.
  /// If null, a pod that an extender would judge is not modelled.
  std::shared_ptr<ExtenderCalls> extender_calls;
  LiveSettings live;

  Rules rules() const { return profiles.front().rules(); }
  void set_rules(Rules rules) {
    for (Profile& each : profiles) each.set_rules(rules);
  }

  bool extends(const PodSpec& spec) const {
    return !spec.skips_scheduler &&
           std::ranges::any_of(extenders, [&](const Extender& each) { return each.manages(spec); });
  }
  bool has_custom_plugins() const {
    return std::ranges::any_of(profiles, [](const Profile& each) { return !each.custom.empty(); });
  }
  std::optional<std::size_t> find_profile(Symbol scheduler_name) const;
  /// Offline, a pod whose scheduler has no profile gets the first.
  std::size_t profile_index(const PodSpec& spec) const {
    return spec.skips_scheduler ? profiles.size() : find_profile(spec.scheduler_name).value_or(0);
  }
  /// The kubelet's comes after the others.
  const Profile& profile(std::size_t index) const {
    return index < profiles.size() ? profiles[index] : Profile::of_kubelet();
  }
  const Profile& profile_of(const PodSpec& spec) const { return profile(profile_index(spec)); }
};

}  // namespace berth
