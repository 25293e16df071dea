#include "host/manifest/decode_extenders.h"

#include <absl/strings/escaping.h>
#include <absl/time/time.h>
#include <fmt/format.h>

namespace berth {
namespace {

Extender::Tls::Source decode_tls_source(const Field& file, const Field& data) {
  Extender::Tls::Source source{std::string(file.text())};
  if (!absl::Base64Unescape(std::string(data.text()), &source.data)) data.fail("is not base64");
  return source;
}

Extender::Tls decode_tls(const Field& field, bool enables_https) {
  field.allow_only({"insecure", "serverName", "certFile", "keyFile", "caFile", "certData", "keyData", "caData"});
  Extender::Tls tls{field["insecure"].flag(), std::string(field["serverName"].text()),
                    decode_tls_source(field["caFile"], field["caData"]),
                    decode_tls_source(field["certFile"], field["certData"]),
                    decode_tls_source(field["keyFile"], field["keyData"])};
  // As in kube-scheduler, enableHTTPS with no authority turns verification off.
  tls.insecure |= enables_https && tls.authority.file.empty() && tls.authority.data.empty();
  return tls;
}

Extender decode_extender(const Field& item) {
  item.allow_only({"urlPrefix", "filterVerb", "preemptVerb", "prioritizeVerb", "weight", "bindVerb", "enableHTTPS",
                   "tlsConfig", "httpTimeout", "nodeCacheCapable", "managedResources", "ignorable"});
  Extender extender{.url_prefix = std::string(item["urlPrefix"].text()),
                    .filter_verb = std::string(item["filterVerb"].text()),
                    .prioritize_verb = std::string(item["prioritizeVerb"].text()),
                    .preempt_verb = std::string(item["preemptVerb"].text()),
                    .node_cache_capable = item["nodeCacheCapable"].flag(),
                    .ignorable = item["ignorable"].flag(),
                    .tls = decode_tls(item["tlsConfig"], item["enableHTTPS"].flag())};
  extender.url_prefix.erase(extender.url_prefix.find_last_not_of('/') + 1);
  if (!extender.prioritize_verb.empty()) extender.weight = item["weight"].int32(1, kMaxWeightSum);
  if (const Field timeout = item["httpTimeout"]) {
    absl::Duration duration;
    if (!absl::ParseDuration(std::string(timeout.text()), &duration) || duration < absl::ZeroDuration()) {
      timeout.fail(fmt::format("\"{}\" is not a duration, such as 500ms or 30s", timeout.text()));
    }
    if (duration > absl::ZeroDuration())
      extender.timeout = absl::ToChronoMilliseconds(absl::Ceil(duration, absl::Milliseconds(1)));
  }
  return extender;
}

}  // namespace

void decode_extenders(const Field& field, SchedulerConfig& config) {
  std::vector<Symbol> managed;
  std::vector<Symbol> ignored;
  bool has_binder = false;
  field.for_each([&](const Field& item) {
    Extender extender = decode_extender(item);
    if (!item["bindVerb"].text().empty() && std::exchange(has_binder, true))
      item["bindVerb"].fail("only one extender may bind");
    extender.managed_resources = item["managedResources"].list([&](const Field& resource) {
      const Symbol name = resource["name"].required_symbol();
      if (!is_extended(name)) resource["name"].fail("must be an extended resource, such as example.com/gpu");
      if (std::ranges::count(managed, name) > 0) resource["name"].fail("is managed twice");
      if (resource["ignoredByScheduler"].flag()) ignored.push_back(name);
      return managed.emplace_back(name);
    });
    if (extender.judges_nodes() || !extender.preempt_verb.empty()) config.extenders.push_back(std::move(extender));
  });
  std::ranges::stable_sort(config.extenders, {}, &Extender::ignorable);
  if (ignored.empty()) return;
  for (Profile& profile : config.profiles) profile.ignored_resources = ignored;
}

}  // namespace berth
