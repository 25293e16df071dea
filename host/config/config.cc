#include "host/config/config.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/config/decode_extenders.h"
#include "host/config/plugin_args.h"
#include "host/config/plugin_lists.h"
#include "host/manifest/parse/byte_source.h"
#include "host/manifest/parse/piece_parser.h"

namespace berth {
namespace {

std::vector<Profile> decode_profiles(const Field& field, Symbol usual_name) {
  std::vector<Profile> profiles;
  field.for_each([&](const Field& item) {
    item.allow_only({"schedulerName", "percentageOfNodesToScore", "plugins", "pluginConfig"});
    item["percentageOfNodesToScore"].int32(0, 100);
    Profile profile;
    const Field name = item["schedulerName"];
    profile.scheduler_name = name || field.size() > 1 ? name.required_symbol() : usual_name;
    if (std::ranges::find(profiles, profile.scheduler_name, &Profile::scheduler_name) != profiles.end()) {
      name.fail("is the name of an earlier profile");
    }
    decode_plugin_lists(item["plugins"], profile);
    decode_plugin_args(item["pluginConfig"], profile);
    profiles.push_back(std::move(profile));
  });
  if (profiles.empty()) profiles.emplace_back().scheduler_name = usual_name;
  return profiles;
}

LiveSettings decode_live_settings(const Field& root) {
  const Field client = root["clientConnection"];
  const Field election = root["leaderElection"];
  client.allow_only({"kubeconfig", "acceptContentTypes", "contentType", "qps", "burst"});
  election.allow_only({"leaderElect", "leaseDuration", "renewDeadline", "retryPeriod", "resourceLock", "resourceName",
                       "resourceNamespace"});
  LiveSettings live{std::string(client["kubeconfig"].text()),
                    !election["leaderElect"] || election["leaderElect"].flag(),
                    {std::string(election["resourceNamespace"].text()), std::string(election["resourceName"].text())}};
  LeaseTerms& lease = live.lease;
  lease.duration = decode_duration(election["leaseDuration"], lease.duration);
  lease.renew_deadline = decode_duration(election["renewDeadline"], lease.renew_deadline);
  lease.retry_period = decode_duration(election["retryPeriod"], lease.retry_period);
  if (live.elects_leader && (lease.duration <= lease.renew_deadline || lease.renew_deadline <= lease.retry_period)) {
    election.fail("leaseDuration must be longer than renewDeadline, and that longer than retryPeriod");
  }
  live.first_backoff = std::chrono::seconds(root["podInitialBackoffSeconds"].int32_or(1, 1));
  live.longest_backoff = std::chrono::seconds(root["podMaxBackoffSeconds"].int32_or(10, 1));
  if (live.longest_backoff < live.first_backoff)
    root["podMaxBackoffSeconds"].fail("must be at least podInitialBackoffSeconds");
  return live;
}

SchedulerConfig decode_config(const Field& root, Symbol usual_name) {
  root["kind"].one_of<bool>({{"KubeSchedulerConfiguration", true}});
  root["apiVersion"].one_of<bool>({{"kubescheduler.config.k8s.io/v1", true}});
  root.allow_only({"apiVersion", "kind", "parallelism", "leaderElection", "clientConnection", "enableProfiling",
                   "enableContentionProfiling", "percentageOfNodesToScore", "podInitialBackoffSeconds",
                   "podMaxBackoffSeconds", "profiles", "extenders", "delayCacheUntilActive"});
  root["percentageOfNodesToScore"].int32(0, 100);
  root["parallelism"].int32_or(1, 1);
  SchedulerConfig config{.profiles = decode_profiles(root["profiles"], usual_name), .live = decode_live_settings(root)};
  decode_extenders(root["extenders"], config);
  return config;
}

}  // namespace

SchedulerConfig load_config(const std::string& path, Symbol usual_name) {
  const std::string text = read_text(path);
  PieceParser parser{Symbol(ByteSource::name_of(path))};
  try {
    const Field root = parser.parse({text, Piece::Form::kYaml, 1});
    if (!parser.repeated_key().empty()) throw InputError(parser.repeated_key());
    return decode_config(root, usual_name);
  } catch (const FieldError& error) {
    throw InputError(
        fmt::format("{}: KubeSchedulerConfiguration: {}", parser.origin_of(error).to_string(), error.what()));
  }
}

}  // namespace berth
