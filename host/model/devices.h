// Dynamic Resource Allocation: the devices that drivers offer, and the claims that pods make on them.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "host/model/device_description.h"
#include "host/model/node.h"
#include "host/model/storage.h"

namespace berth {

struct DeviceId {
  Symbol driver;
  Symbol pool;
  Symbol device;

  std::string to_string() const;
  bool operator==(const DeviceId&) const = default;
  auto fields() const { return std::tie(driver, pool, device); }
};

struct Device {
  Symbol name;
  DeviceDescription description;
  Symbol unmodelled_field;  ///< The first that it uses of a feature that berth lacks.
};

struct ResourceSlice {
  Symbol name;
  Symbol driver;
  Symbol pool;
  std::int64_t generation = 0;
  std::int64_t slices_in_pool = 1;
  Symbol node;                            ///< Empty if its devices are on the network.
  std::optional<NodeRule> node_selector;  ///< With neither, it reaches every node.
  std::vector<Device> devices;
};
using SlicePtr = std::shared_ptr<const ResourceSlice>;

struct DeviceClass {
  Symbol name;
  std::vector<Symbol> selectors;     ///< In CEL.
  std::vector<std::string> configs;  ///< As JSON. Only drivers read them.
  Symbol extended_resource;
  std::int64_t created = 0;
};

/// Empty parts match any device.
struct DeviceTaintRule {
  Symbol name;
  DeviceId devices;
};

/// A request's `exactly`, or one of its `firstAvailable`.
struct DeviceAsk {
  static constexpr std::int64_t kAll = 0;

  Symbol name;
  Symbol full_name;  ///< REQUEST or REQUEST/ALTERNATIVE.
  Symbol device_class;
  std::vector<Symbol> selectors;
  std::int64_t count = 1;
  bool is_admin = false;

  bool operator==(const DeviceAsk&) const = default;
  auto fields() const { return std::tie(full_name, device_class, selectors, count, is_admin); }
};

struct DeviceRequest {
  Symbol name;
  std::vector<DeviceAsk> asks;
  bool has_alternatives = false;

  /// Whether a constraint or a configuration with this list of requests applies to the ask.
  bool is_listed(const DeviceAsk& ask, const std::vector<Symbol>& requests) const {
    return requests.empty() || std::ranges::count(requests, name) + std::ranges::count(requests, ask.full_name) > 0;
  }
  bool operator==(const DeviceRequest&) const = default;
  auto fields() const { return std::tie(asks); }
};

struct ClaimSpec {
  struct Constraint {
    std::vector<Symbol> requests;
    Symbol attribute;
    bool operator==(const Constraint&) const = default;
    auto fields() const { return std::tie(requests, attribute); }
  };
  struct Config {
    std::vector<Symbol> requests;
    std::string json;
    bool operator==(const Config&) const = default;
  };

  std::vector<DeviceRequest> requests;
  std::vector<Constraint> constraints;
  std::vector<Config> configs;
  Symbol unmodelled_field;
  Symbol extended_resource;  ///< If set, the claim counts only on nodes where a class serves this.

  bool operator==(const ClaimSpec&) const = default;
  auto fields() const { return std::tie(requests, constraints); }
};
using ClaimSpecPtr = std::shared_ptr<const ClaimSpec>;

struct Allocation {
  struct Result {
    Symbol request;  ///< An ask's full name.
    DeviceId id;
    bool is_admin = false;
    bool operator==(const Result&) const = default;
  };

  std::vector<Result> results;
  std::optional<NodeRule> node_selector;

  bool operator==(const Allocation&) const = default;
};

/// A pod, or anything else that owns or reserves a claim.
struct ClaimUser {
  std::string name;
  std::size_t uid = 0;  ///< See digest_uid().
  bool operator==(const ClaimUser&) const = default;
};

/// A claim that berth makes for a pod is named POD/ENTRY here, which no other can be.
using ClaimKey = std::pair<Symbol, std::string>;

struct ResourceClaim {
  ClaimKey key;
  ClaimSpecPtr spec;
  std::optional<Allocation> allocation;
  std::vector<ClaimUser> reserved_for;
  ClaimUser owner;
  bool is_from_server = false;
  bool is_protected = false;  ///< It has the scheduler's finalizer.
  bool terminating = false;

  bool operator==(const ResourceClaim&) const = default;
};
using ClaimPtr = std::shared_ptr<const ResourceClaim>;
using ResourceClaims = absl::flat_hash_map<ClaimKey, ClaimPtr>;
inline constexpr std::string_view kClaimFinalizer = "resource.kubernetes.io/delete-protection";

struct ClaimTemplate {
  Symbol name_space;
  Symbol name;
  ClaimSpecPtr spec;
};

/// An entry of a pod's `resourceClaims`, or an extended resource that it requests and a class may serve.
struct PodClaim {
  enum class Source : std::uint8_t { kClaim, kTemplate, kExtendedResource };

  Symbol name;
  Source source;
  Symbol source_name;

  bool operator==(const PodClaim&) const = default;
  auto fields() const { return std::tie(name, source, source_name); }
};

/// All of Dynamic Resource Allocation but the claims, which change far more often.
struct Devices {
  absl::flat_hash_map<Symbol, SlicePtr> slices;
  absl::flat_hash_map<Symbol, DeviceClass> classes;
  absl::flat_hash_map<Symbol, DeviceTaintRule> taint_rules;
  absl::flat_hash_map<std::pair<Symbol, Symbol>, ClaimSpecPtr> templates;
  std::vector<Symbol> served_resources;               ///< The extended ones that pods request and classes serve.
  absl::flat_hash_set<Symbol> namespaces_with_quota;  ///< On claims or devices.
  std::string gap;                                    ///< Why it is not known which devices are free.
  /// The real controller makes claims from templates, and a claim is freed only by a write.
  bool is_live = false;

  /// Null if none serves the extended resource.
  const DeviceClass* class_for(Symbol resource) const;
};

/// A node's allocatable for an extended resource that it lacks and a class may serve. NodeResourcesFit then passes
/// the node, as upstream's does, and leaves the resource to DynamicResources.
inline constexpr std::int64_t kServedByClass = (std::int64_t{1} << 40) - 1;
inline bool is_served_by_class(Symbol resource, const Node& node) {
  return node.allocatable.get(resource).amount(resource) == kServedByClass;
}

}  // namespace berth
