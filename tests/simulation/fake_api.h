#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/kube/loop.h"

namespace berth::simulation {

using Version = std::int64_t;

struct FakePod {
  std::string name;
  int cpus = 1;
  int priority = 0;
  bool keeps_apart = false;  ///< From others that do, by host.
  std::string gang;
  std::string node;
  bool is_foreign = false;  ///< Another scheduler bound it.

  Version created = 0;  ///< Also its uid.
  Version version = 0;
  bool terminating = false;
  bool is_victim = false;
  std::string reason;
  std::string message;
  std::string nominated;
};

struct FakeNode {
  int cpus = 4;
  bool tainted = false;
  bool cordoned = false;
  bool exists = true;

  bool is_open() const { return exists && !tainted && !cordoned; }
};

/// As much of an API server as berth uses, with its preconditions.
class FakeApi {
 public:
  struct Event {
    Version version;
    std::string collection;
    std::string line;
  };

  kube::Reply serve(const kube::Request& request);

  void put(FakePod pod);
  void erase_pod(const std::string& name);
  void put(const std::string& name, FakeNode node);
  void put_gang(const std::string& name, int size);

  Version version() const { return std::ssize(history); }

  std::map<std::string, FakePod> pods;
  /// Every state that each node has had.
  std::map<std::string, std::map<Version, FakeNode>> nodes;
  std::string lease_holder;
  std::vector<Event> history;

  // Called just before the change.
  std::function<void(const FakePod&, const std::string& node)> on_bind;
  std::function<void(const FakePod&)> on_evict;

 private:
  void record(const std::string& collection, const std::string& name, const std::string& json, bool is_deleted);
  kube::Reply list(const std::string& collection);
  kube::Reply serve_lease(const kube::Request& request);
  kube::Reply serve_pod(const kube::Request& request);

  std::map<std::string, std::map<std::string, std::string>> collections_;
  int lease_version_ = 0;
};

inline const std::string kPodsPath = "/api/v1/pods";
inline const std::string kNodesPath = "/api/v1/nodes";

}  // namespace berth::simulation
