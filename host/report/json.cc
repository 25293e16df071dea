#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <cmath>

#include "host/base/text.h"
#include "host/report/answer.h"

namespace berth {
namespace {

std::string_view name_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::kUnschedulable: return "Unschedulable";
    case Outcome::kGated: return "SchedulingGated";
    case Outcome::kWaiting: return "Waiting";
    case Outcome::kError: return "SchedulerError";
    case Outcome::kNotModelled: return "NotModelled";
    case Outcome::kQuotaExceeded: return "QuotaExceeded";
    case Outcome::kLost: return "Lost";
  }
  return {};
}

Json json_of(const ScoreTable& table) {
  Json plugins = Json::object();
  for (const auto& [plugin, scores] : table.plugins) plugins[plugin] = scores;
  return {{"nodes", table.nodes}, {"plugins", plugins}};
}

Json json_of_rollout(const control::RolloutStatus& status) {
  Json json{{"workload", status.name},
            {"kind", status.kind},
            {"outcome", status.completes() ? "completes" : "stuck"},
            {"desired", status.desired},
            {"updated", status.updated},
            {"running", status.running},
            {"pending", status.pending},
            {"reason", status.completes() ? Json() : Json(status.reason)}};
  if (!status.remedy.empty()) json["remedy"] = status.remedy;
  return json;
}

Json json_of_device(const std::pair<Symbol, Allocation::Result>& each) {
  const auto& [claim, result] = each;
  return {{"claim", claim},
          {"request", result.request},
          {"driver", result.id.driver},
          {"pool", result.id.pool},
          {"device", result.id.device}};
}

void append_placement(std::string& json, const Decision& decision, const std::optional<ScoreTable>& scores) {
  const Pod& pod = *decision.pod;
  append_json_string(json.append(R"({"pod":)"), pod.full_name());
  if (decision.failure) {
    append_failure(json.append(R"(,"node":null)"), *decision.failure);
  } else {
    append_json_string(json.append(R"(,"node":)"), decision.node.text());
  }
  if (decision.reserved && !decision.reserved->cluster_queue.empty()) {
    append_json_string(json.append(R"(,"clusterQueue":)"), decision.reserved->cluster_queue.text());
    const std::string flavors = json_string(decision.reserved->flavors.text());
    json.append(R"(,"flavors":[)")
        .append(decision.reserved->flavors.empty() ? "" : absl::StrReplaceAll(flavors, {{",", R"(",")"}})) += ']';
  }
  if (!pod.displaced_from.empty()) append_json_string(json.append(R"(,"from":)"), pod.displaced_from.text());
  if (pod.displaced_after_seconds > 0) json += fmt::format(R"(,"afterSeconds":{})", pod.displaced_after_seconds);
  if (!decision.victims.empty()) json += R"(,"victims":)" + to_text(json_list(decision.victims, &Pod::full_name));
  if (const auto devices = decision.devices(); !devices.empty())
    json += R"(,"devices":)" + to_text(json_list(devices, json_of_device));
  if (scores) json += R"(,"scores":)" + to_text(json_of(*scores));
  json += '}';
}

/// With `is_slow`, each line goes out at once.
void stream(const LongList& list, bool is_slow, std::FILE* out) {
  constexpr std::size_t kBufferBytes = 1 << 16;
  std::string json = fmt::format(R"(,"{}":[)", list.key);
  for (std::size_t index = 0; index < list.size; ++index) {
    list.append(json.append(index == 0 ? "\n" : ",\n"), index);
    if (json.size() >= kBufferBytes || is_slow) {
      fmt::print(out, "{}", json);
      static_cast<void>(std::fflush(out));
      json.clear();
    }
  }
  fmt::print(out, "{}\n]", json);
}

void stream_placements(std::string_view key, std::span<const Decision> decisions, const Answer::ScoresOf& scores_of,
                       std::FILE* out) {
  const auto append = [&](std::string& json, std::size_t index) {
    append_placement(json, decisions[index], scores_of ? scores_of(decisions[index]) : std::nullopt);
  };
  stream({key, decisions.size(), append}, scores_of != nullptr, out);
}

}  // namespace

void append_failure(std::string& json, const Failure& failure) {
  json.append(R"(,"reason":")").append(name_of(failure.outcome));
  append_json_string(json.append(R"(","message":)"), failure.message);
  if (failure.promised_seconds) json += fmt::format(R"(,"promisedSeconds":{})", *failure.promised_seconds);
}

void write_json(const Answer& answer, const Provenance& provenance, std::FILE* out) {
  Json members{{"backend", provenance.backend},
               {"rules", provenance.rules},
               {"profiles", provenance.profiles},
               {"warnings", provenance.warnings}};
  for (const auto& [stage, seconds] : provenance.seconds) members["seconds"][stage] = std::round(seconds * 1e6) / 1e6;
  members["workloads"] = json_list(answer.played.workloads, json_of_rollout);
  if (answer.json) members.update(answer.json());
  // The object stays open for the lists that are streamed.
  const std::string text = to_text(members);
  fmt::print(out, "{}", std::string_view(text).substr(0, text.size() - 1));
  if (answer.long_list) stream(*answer.long_list, false, out);
  stream_placements("placements", answer.played.placements, answer.scores_of, out);
  stream_placements("replacements", answer.played.replacements, nullptr, out);
  fmt::print(out, "}}\n");
}

}  // namespace berth
