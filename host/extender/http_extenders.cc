#include "host/extender/http_extenders.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <set>

#include "host/extender/objects_json.h"
#include "host/http/transfer.h"

namespace berth {
namespace {

using nlohmann::json;

/// Null if it is absent. Go matches keys without regard to case.
const json& member(const json& object, const char* key) {
  static const json absent;
  if (object.is_null()) return absent;
  for (const auto& [name, value] : object.get_ref<const json::object_t&>()) {
    if (absl::EqualsIgnoreCase(name, key)) return value;
  }
  return absent;
}

/// Null reads as empty, and any other type is an error.
template <class Container>
const Container& view_as(const json& value) {
  static const Container empty;
  return value.is_null() ? empty : value.get_ref<const Container&>();
}

/// In nodes that are ordered by name.
std::optional<std::size_t> place_of(std::span<const Node* const> nodes, std::string_view name) {
  const auto found = std::ranges::lower_bound(nodes, name, {}, [](const Node* node) { return node->name.text(); });
  return found != nodes.end() && (*found)->name.text() == name ? std::optional(found - nodes.begin()) : std::nullopt;
}

std::size_t place_of_offered(std::span<const Node* const> nodes, std::string_view name) {
  if (const auto place = place_of(nodes, name)) return *place;
  throw std::runtime_error(fmt::format("the reply names the node \"{}\", which was not offered", name));
}

std::string nodes_request(const Extender& extender, const Pod& pod, std::span<const Node* const> nodes) {
  json request{{"Pod", pod_json(pod)}, {"Nodes", nullptr}, {"NodeNames", nullptr}};
  if (extender.node_cache_capable) {
    for (const Node* node : nodes) request["NodeNames"].push_back(node->name.text());
  } else {
    request["Nodes"] = {{"metadata", json::object()}, {"items", json::array()}};
    for (const Node* node : nodes) request["Nodes"]["items"].push_back(node_json(*node));
  }
  return request.dump();
}

/// By the nodes' places. Empty for a node that passes.
std::vector<Objections> read_filter_reply(const Extender& extender, const json& reply,
                                          std::span<const Node* const> nodes) {
  if (const auto& error = view_as<std::string>(member(reply, "Error")); !error.empty()) throw std::runtime_error(error);
  std::vector<Objections> objections(nodes.size(), {{Reason::kStated, {}, false}});
  for (const auto& [field, resolvable] : {std::pair{"FailedNodes", true}, {"FailedAndUnresolvableNodes", false}}) {
    for (const auto& [name, why] : view_as<json::object_t>(member(reply, field))) {
      if (const auto place = place_of(nodes, name))
        objections[*place] = {{Reason::kStated, Symbol(view_as<std::string>(why)), resolvable}};
    }
  }
  const auto pass = [&](const json& name) { objections[place_of_offered(nodes, view_as<std::string>(name))].clear(); };
  if (const json& names = member(reply, "NodeNames"); extender.node_cache_capable && !names.is_null()) {
    std::ranges::for_each(view_as<json::array_t>(names), pass);
  } else {
    for (const json& node : view_as<json::array_t>(member(member(reply, "Nodes"), "items")))
      pass(member(member(node, "metadata"), "name"));
  }
  return objections;
}

json uid_of(const Pod& pod) { return pod_json(pod)["metadata"]["uid"]; }

std::string preempt_request(const Extender& extender, const Pod& pod, std::span<const Eviction> candidates) {
  json request{{"Pod", pod_json(pod)}, {"NodeNameToVictims", nullptr}, {"NodeNameToMetaVictims", nullptr}};
  json& by_node = request[extender.node_cache_capable ? "NodeNameToMetaVictims" : "NodeNameToVictims"];
  for (const Eviction& each : candidates) {
    json& entry = by_node[std::string(each.node->name.text())];
    entry["NumPDBViolations"] = each.violations;
    for (const Pod* victim : each.victims)
      entry["Pods"].push_back(extender.node_cache_capable ? json{{"UID", uid_of(*victim)}} : pod_json(*victim));
  }
  return request.dump();
}

std::vector<Eviction> read_preempt_reply(const Extender& extender, const json& reply,
                                         std::span<const Eviction> candidates) {
  std::vector<const Node*> nodes;
  for (const Eviction& each : candidates) nodes.push_back(each.node);
  std::vector<Eviction> kept;
  for (const auto& [name, entry] : view_as<json::object_t>(member(reply, "NodeNameToMetaVictims"))) {
    Eviction eviction = candidates[place_of_offered(nodes, name)];
    std::set<json> uids;
    for (const json& victim : view_as<json::array_t>(member(entry, "Pods"))) uids.insert(member(victim, "UID"));
    eviction.victims = eviction.potential_victims;
    std::erase_if(eviction.victims, [&](const Pod* each) { return !uids.contains(uid_of(*each)); });
    if (eviction.victims.size() != uids.size()) {
      throw std::runtime_error(
          fmt::format("the reply names a victim that is no pod of lower priority on node \"{}\"", name));
    }
    if (uids.empty() && extender.ignorable) continue;
    if (uids.empty()) throw std::runtime_error(fmt::format("expected at least one victim pod on node \"{}\"", name));
    const json& violations = member(entry, "NumPDBViolations");
    eviction.violations = violations.is_null() ? 0 : violations.get<std::int32_t>();
    kept.push_back(std::move(eviction));
  }
  return kept;
}

/// The body of a 200 reply. Throws std::runtime_error otherwise.
std::string post_json(Transfer& transfer, const std::string& verb, const std::string& body,
                      std::chrono::milliseconds timeout) {
  const std::string header = "Content-Type: application/json";
  transfer.follow_redirects();
  transfer.prepare("POST", "/" + verb, {&header, 1}, body, timeout.count());
  if (const CURLcode code = curl_easy_perform(transfer.handle())) throw std::runtime_error(curl_easy_strerror(code));
  if (transfer.status() != 200) throw std::runtime_error(fmt::format("the reply has status {}", transfer.status()));
  return transfer.take_received();
}

class HttpExtenders final : public ExtenderCalls {
 public:
  HttpExtenders(const std::vector<Extender>& extenders, bool remembers, std::function<void(const std::string&)> warn)
      : remembers_(remembers), warn_(std::move(warn)) {
    for (const Extender& each : extenders) servers_.push_back({each, std::make_unique<Transfer>(each.server)});
  }

  std::vector<Verdict> filter(const Pod& pod, std::vector<const Node*> nodes) override {
    std::vector<Verdict> rejected;
    for (Server& server : servers_) {
      const Extender& extender = server.extender;
      if (nodes.empty() || extender.filter_verb.empty() || !extender.manages(pod.spec())) continue;
      call(server, extender.filter_verb, nodes_request(extender, pod, nodes), extender.ignorable,
           [&](const json& reply) {
             std::vector<Objections> objections = read_filter_reply(extender, reply, nodes);
             for (std::size_t place = 0; place < nodes.size(); ++place) {
               if (!objections[place].empty())
                 rejected.push_back({std::exchange(nodes[place], nullptr), std::move(objections[place])});
             }
             std::erase(nodes, nullptr);
           });
    }
    return rejected;
  }

  std::vector<std::int64_t> prioritize(const Pod& pod, std::span<const Node* const> nodes) override {
    constexpr std::int64_t kPointsForOne = 10;
    std::vector<std::int64_t> points(nodes.size());
    for (Server& server : servers_) {
      const Extender& extender = server.extender;
      if (extender.prioritize_verb.empty() || !extender.manages(pod.spec())) continue;
      call(server, extender.prioritize_verb, nodes_request(extender, pod, nodes), true, [&](const json& reply) {
        std::vector<std::int64_t> sums = points;
        for (const json& entry : view_as<json::array_t>(reply)) {
          const auto place = place_of(nodes, view_as<std::string>(member(entry, "Host")));
          const json& score = member(entry, "Score");
          if (!place || score.is_null()) continue;
          // Scores are meant to be from 0 to 10. The bounds only keep the sums from overflowing.
          const auto bounded = static_cast<std::int64_t>(std::clamp<double>(score.get<double>(), INT32_MIN, INT32_MAX));
          sums[*place] = std::clamp(sums[*place] + bounded * extender.weight * kPointsForOne, -kMaxAmount, kMaxAmount);
        }
        points = std::move(sums);
      });
    }
    return points;
  }

  void preempt(const Pod& pod, std::vector<Eviction>& candidates) override {
    for (Server& server : servers_) {
      const Extender& extender = server.extender;
      if (candidates.empty() || extender.preempt_verb.empty() || !extender.manages(pod.spec())) continue;
      call(server, extender.preempt_verb, preempt_request(extender, pod, candidates), extender.ignorable,
           [&](const json& reply) { candidates = read_preempt_reply(extender, reply, candidates); });
    }
  }

 private:
  struct Server {
    Extender extender;
    std::unique_ptr<Transfer> transfer;
    std::set<std::string> verbs_warned_of;
  };
  struct Reply {
    std::string body;
    std::exception_ptr error;
  };

  Reply post(Server& server, const std::string& verb, const std::string& request) {
    // A digest, since requests can be megabytes long.
    const std::tuple key(&server, verb, absl::HashOf(request));
    if (const auto known = replies_.find(key); known != replies_.end()) return known->second;
    Reply reply;
    try {
      reply.body = post_json(*server.transfer, verb, request, server.extender.timeout);
    } catch (const std::runtime_error&) {
      reply.error = std::current_exception();
    }
    last_call_ended = std::chrono::steady_clock::now();
    if (remembers_) replies_[key] = reply;
    return reply;
  }

  /// `read` must change nothing if it throws.
  template <class Read>
  void call(Server& server, const std::string& verb, const std::string& request, bool may_fail, const Read& read) {
    std::string why;
    try {
      const Reply reply = post(server, verb, request);
      if (reply.error) std::rethrow_exception(reply.error);
      return read(json::parse(reply.body));
    } catch (const json::exception& error) {
      why = fmt::format("the reply is not of the expected form: {:.200}", error.what());
    } catch (const std::runtime_error& error) {
      why = error.what();
    }
    const std::string message =
        fmt::format("extender {}/{} failed: {}", server.extender.server.public_url(), verb, why);
    if (!may_fail) throw AttemptError(Outcome::kError, message);
    if (server.verbs_warned_of.insert(verb).second) warn_(message + "; going on without it");
  }

  std::vector<Server> servers_;
  bool remembers_;
  std::function<void(const std::string&)> warn_;
  std::map<std::tuple<Server*, std::string, std::size_t>, Reply> replies_;
};

}  // namespace

std::shared_ptr<ExtenderCalls> make_http_extenders(const std::vector<Extender>& extenders, bool remembers,
                                                   std::function<void(const std::string&)> warn) {
  return std::make_shared<HttpExtenders>(extenders, remembers, std::move(warn));
}

}  // namespace berth
