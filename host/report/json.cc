#include <fmt/format.h>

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
    case Outcome::kLost: return "Lost";
  }
  return {};
}

void append_victims(std::string& json, std::span<const Pod* const> victims) {
  json += R"(,"victims":)" + json_list(victims, [](const Pod* victim) { return json_string(victim->full_name()); });
}

void append_origin(std::string& json, const Pod& pod) {
  append_json_string(json.append(R"(,"from":)"), pod.displaced_from.text());
  if (pod.displaced_after_seconds > 0) json += fmt::format(R"(,"afterSeconds":{})", pod.displaced_after_seconds);
}

void append_scores(std::string& json, const ScoreTable& table) {
  json += fmt::format(R"(,"scores":{{"nodes":{},"plugins":{{)",
                      json_list(table.nodes, [](Symbol node) { return json_string(node.text()); }));
  std::string_view separator;
  for (const auto& [plugin, scores] : table.plugins) {
    append_json_string(json.append(std::exchange(separator, ",")), plugin);
    json += fmt::format(":[{}]", fmt::join(scores, ","));
  }
  json += "}}";
}

}  // namespace

void write_json(const Answer& answer, const Provenance& provenance, std::FILE* out) {
  constexpr std::size_t kBufferBytes = 1 << 16;
  std::string json = fmt::format(R"({{"backend":"{}","profiles":{},"seconds":{{)", provenance.backend,
                                 json_list(provenance.profiles, json_string));
  std::string_view separator;
  for (const auto& [stage, seconds] : provenance.seconds)
    json += fmt::format(R"({}"{}":{:.6f})", std::exchange(separator, ","), stage, seconds);
  json += R"(},"placements":[)";

  separator = "\n";
  std::string name;
  for (const Decision& decision : answer.decisions) {
    json.append(std::exchange(separator, ",\n")).append(R"({"pod":)");
    append_json_string(
        json, name.assign(decision.pod->pod_template->name_space.text()).append("/").append(decision.pod->name));
    if (decision.failure) {
      json.append(R"(,"node":null,"reason":")").append(name_of(decision.failure->outcome)).append(R"(","message":)");
      append_json_string(json, decision.failure->message);
    } else {
      append_json_string(json.append(R"(,"node":)"), decision.node.text());
    }
    if (!decision.pod->displaced_from.empty()) append_origin(json, *decision.pod);
    if (!decision.victims.empty()) append_victims(json, decision.victims);
    if (const auto scores = answer.scores_of ? answer.scores_of(decision) : std::nullopt) append_scores(json, *scores);
    json += '}';
    // Scores are slow to come, so each line goes out at once.
    if (json.size() >= kBufferBytes || answer.scores_of) {
      fmt::print(out, "{}", json);
      static_cast<void>(std::fflush(out));
      json.clear();
    }
  }
  fmt::print(out, "{}\n]{}}}\n", json, answer.json ? answer.json() : "");
}

}  // namespace berth
