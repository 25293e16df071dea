// berth's installed API: add Filter and Score plugins of your own, and run the whole command line with them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace berth::plugin {

/// What pods and nodes have in common. It is valid only during the call that it is passed to.
class Object {
 public:
  virtual std::string_view name() const = 0;
  virtual std::optional<std::string_view> label(std::string_view key) const = 0;
  virtual std::optional<std::string_view> annotation(std::string_view key) const = 0;

 protected:
  ~Object() = default;
};

/// The pod being placed. Amounts are millicores of cpu, and whole units of anything else.
class Pod : public Object {
 public:
  virtual std::string_view name_space() const = 0;
  virtual std::int32_t priority() const = 0;
  virtual std::int64_t request(std::string_view resource) const = 0;

 protected:
  ~Pod() = default;
};

/// A node, with the pods placed so far and without those that a preemption is trying to do without.
class Node : public Object {
 public:
  virtual std::int64_t allocatable(std::string_view resource) const = 0;
  /// By the node's pods. For "pods", their number.
  virtual std::int64_t requested(std::string_view resource) const = 0;

 protected:
  ~Node() = default;
};

/// The plugin's `args` in `pluginConfig`. A value of the wrong type is reported with its line.
class Arguments {
 public:
  virtual std::optional<std::string> text(std::string_view key) const = 0;
  virtual std::optional<std::int64_t> integer(std::string_view key) const = 0;
  virtual std::optional<bool> flag(std::string_view key) const = 0;
  virtual std::vector<std::string> texts(std::string_view key) const = 0;
  /// Refuses the configuration.
  [[noreturn]] virtual void fail(std::string_view key, std::string_view problem) const = 0;

 protected:
  ~Arguments() = default;
};

struct Rejection {
  std::string reason;  ///< Follows a count of nodes in the message: "node(s) were too warm".
  bool eviction_may_help = false;
};

/// Plugins are called from one thread at a time, in no fixed order and perhaps more than once, so an
/// answer must depend on the arguments alone. An exception fails that pod.
class Filter {
 public:
  virtual ~Filter() = default;
  virtual std::optional<Rejection> filter(const Pod& pod, const Node& node) const = 0;
};

class Score {
 public:
  virtual ~Score() = default;
  virtual std::int64_t score(const Pod& pod, const Node& node) const = 0;
  /// Gets the feasible nodes' scores, and must leave each between 0 and 100.
  virtual void normalize(std::span<std::int64_t> /*scores*/) const {}
};

struct Instance {
  std::shared_ptr<const Filter> filter;
  std::shared_ptr<const Score> score;
};

struct Definition {
  std::string name;
  bool filters = false;
  bool scores = false;
  /// Called once for each profile that enables the plugin.
  std::function<Instance(const Arguments&)> make;
};

/// For a class that derives from Filter, Score or both, and is constructed from Arguments.
template <class Plugin>
Definition define(std::string name) {
  constexpr bool kFilters = std::is_base_of_v<Filter, Plugin>;
  constexpr bool kScores = std::is_base_of_v<Score, Plugin>;
  static_assert(kFilters || kScores, "a plugin derives from Filter or Score");
  return {std::move(name), kFilters, kScores, [](const Arguments& arguments) {
            const auto plugin = std::make_shared<const Plugin>(arguments);
            Instance instance;
            if constexpr (kFilters) instance.filter = plugin;
            if constexpr (kScores) instance.score = plugin;
            return instance;
          }};
}

}  // namespace berth::plugin

namespace berth {

/// Runs berth with a program's arguments, and gives its exit status. Call it once.
[[gnu::visibility("default")]] int run_command_line(int argc, char** argv,
                                                    const std::vector<plugin::Definition>& plugins = {});

}  // namespace berth
