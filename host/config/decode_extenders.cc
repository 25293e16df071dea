#include "host/config/decode_extenders.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>

namespace berth {
namespace {

Tls decode_tls(const Field& field, bool enables_https) {
  field.allow_only({"insecure", "serverName", "certFile", "keyFile", "caFile", "certData", "keyData", "caData"});
  Tls tls{field["insecure"].flag(), std::string(field["serverName"].text()),
          decode_pem(field["caFile"], field["caData"]), decode_pem(field["certFile"], field["certData"]),
          decode_pem(field["keyFile"], field["keyData"])};
  // As in kube-scheduler, enableHTTPS with no authority turns verification off.
  tls.insecure |= enables_https && tls.authority.empty();
  return tls;
}

Extender decode_extender(const Field& item) {
  item.allow_only({"urlPrefix", "filterVerb", "preemptVerb", "prioritizeVerb", "weight", "bindVerb", "enableHTTPS",
                   "tlsConfig", "httpTimeout", "nodeCacheCapable", "managedResources", "ignorable"});
  Extender extender{
      .server = {std::string(item["urlPrefix"].text()), decode_tls(item["tlsConfig"], item["enableHTTPS"].flag())},
      .filter_verb = std::string(item["filterVerb"].text()),
      .prioritize_verb = std::string(item["prioritizeVerb"].text()),
      .preempt_verb = std::string(item["preemptVerb"].text()),
      .bind_verb = std::string(item["bindVerb"].text()),
      .node_cache_capable = item["nodeCacheCapable"].flag(),
      .ignorable = item["ignorable"].flag()};
  extender.server.url.erase(extender.server.url.find_last_not_of('/') + 1);
  if (!extender.prioritize_verb.empty()) extender.weight = item["weight"].int32(1, kMaxWeightSum);
  extender.timeout = decode_duration(item["httpTimeout"], extender.timeout);
  return extender;
}

}  // namespace

Pem decode_pem(const Field& file, const Field& data, const std::filesystem::path& folder) {
  Pem pem{std::string(file.text())};
  if (!absl::Base64Unescape(std::string(data.text()), &pem.data)) data.fail("is not base64");
  if (!pem.data.empty() || pem.file.empty()) return pem;
  pem.file = folder / pem.file;
  std::error_code unreadable;
  if (!std::filesystem::exists(pem.file, unreadable)) file.fail(fmt::format("there is no file {}", pem.file));
  return pem;
}

std::chrono::milliseconds decode_duration(const Field& field, std::chrono::milliseconds usual) {
  // Go writes microseconds with the micro sign, and reads a Greek mu too.
  const std::string text = absl::StrReplaceAll(std::string(field.text()), {{"\u00B5", "u"}, {"\u03BC", "u"}});
  absl::Duration duration;
  if (field &&
      (!absl::ParseDuration(text, &duration) || duration < absl::ZeroDuration() || duration > absl::Hours(24))) {
    field.fail(fmt::format("\"{}\" is not a duration of up to 24h, such as 500ms or 30s", field.text()));
  }
  return duration > absl::ZeroDuration() ? absl::ToChronoMilliseconds(absl::Ceil(duration, absl::Milliseconds(1)))
                                         : usual;
}

void decode_extenders(const Field& field, SchedulerConfig& config) {
  std::vector<Symbol> managed;
  std::vector<Symbol> ignored;

  field.for_each([&](const Field& item) {
    Extender extender = decode_extender(item);
    extender.managed_resources = item["managedResources"].list([&](const Field& resource) {
      resource.allow_only({"name", "ignoredByScheduler"});
      const Symbol name = resource["name"].required_symbol();
      if (!is_extended(name)) resource["name"].fail("must be an extended resource, such as example.com/gpu");
      if (std::ranges::count(managed, name) > 0) resource["name"].fail("is managed twice");
      if (resource["ignoredByScheduler"].flag()) ignored.push_back(name);
      return managed.emplace_back(name);
    });
    if (!extender.bind_verb.empty() && std::exchange(config.live.binder, extender))
      item["bindVerb"].fail("only one extender may bind");
    if (extender.judges_nodes() || !extender.preempt_verb.empty()) config.extenders.push_back(std::move(extender));
  });
  std::ranges::stable_sort(config.extenders, {}, &Extender::ignorable);
  if (ignored.empty()) return;
  for (Profile& profile : config.profiles) profile.ignored_resources = ignored;
}

}  // namespace berth
