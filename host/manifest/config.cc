#include "host/manifest/config.h"

#include <fmt/format.h>

#include "host/manifest/byte_source.h"
#include "host/manifest/decode_extenders.h"
#include "host/manifest/piece_parser.h"
#include "host/manifest/plugin_args.h"
#include "host/manifest/plugin_lists.h"
#include "host/model/input_error.h"

namespace berth {
namespace {

std::vector<Profile> decode_profiles(const Field& field) {
  std::vector<Profile> profiles;
  field.for_each([&](const Field& item) {
    item.allow_only({"schedulerName", "percentageOfNodesToScore", "plugins", "pluginConfig"});
    item["percentageOfNodesToScore"].int32(0, 100);
    Profile profile;
    const Field name = item["schedulerName"];
    if (name || field.size() > 1) profile.scheduler_name = name.required_symbol();
    if (std::ranges::find(profiles, profile.scheduler_name, &Profile::scheduler_name) != profiles.end()) {
      name.fail("is the name of an earlier profile");
    }
    decode_plugin_lists(item["plugins"], profile);
    decode_plugin_args(item["pluginConfig"], profile);
    profiles.push_back(std::move(profile));
  });
  if (profiles.empty()) profiles.emplace_back();
  return profiles;
}

SchedulerConfig decode_config(const Field& root) {
  root["kind"].one_of<bool>({{"KubeSchedulerConfiguration", true}});
  root["apiVersion"].one_of<bool>({{"kubescheduler.config.k8s.io/v1", true}});
  root.allow_only({"apiVersion", "kind", "parallelism", "leaderElection", "clientConnection", "enableProfiling",
                   "enableContentionProfiling", "percentageOfNodesToScore", "podInitialBackoffSeconds",
                   "podMaxBackoffSeconds", "profiles", "extenders", "delayCacheUntilActive"});
  root["percentageOfNodesToScore"].int32(0, 100);
  root["parallelism"].int32_or(1, 1);
  const std::int32_t first_backoff = root["podInitialBackoffSeconds"].int32_or(1, 1);
  if (root["podMaxBackoffSeconds"].int32_or(10, 1) < first_backoff) {
    root["podMaxBackoffSeconds"].fail("must be at least podInitialBackoffSeconds");
  }
  SchedulerConfig config{decode_profiles(root["profiles"])};
  decode_extenders(root["extenders"], config);
  return config;
}

}  // namespace

SchedulerConfig load_config(const std::string& path) {
  ByteSource source(path);
  std::string text = read_start(source, 0);
  source.read_rest(text);
  PieceParser parser{Symbol(source.name())};
  try {
    return decode_config(parser.parse({text, Piece::Form::kYaml, 1}));
  } catch (const FieldError& error) {
    throw InputError(
        fmt::format("{}: KubeSchedulerConfiguration: {}", parser.origin_of(error).to_string(), error.what()));
  }
}

}  // namespace berth
