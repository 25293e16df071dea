#include "host/live/reporter.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/json.h"
#include "host/base/text.h"
#include "host/live/requests.h"

namespace berth::live {
namespace {

std::string events_path(Symbol name_space) {
  return fmt::format("/apis/events.k8s.io/v1/namespaces/{}/events", name_space.text());
}

Json reference_to(const Reporter::Subject& pod) {
  return {{"apiVersion", "v1"},
          {"kind", "Pod"},
          {"namespace", pod.key.name_space},
          {"name", pod.key.name},
          {"uid", pod.uid}};
}

/// Events are not worth more than a few tries.
auto retry_briefly() {
  return [tries = 0](const kube::Reply& reply) mutable {
    if (!reply.ok() && !reply.is_outdated()) spdlog::debug("cannot write an event: {}", reply.describe());
    return reply.is_worth_retrying() && ++tries < 4;
  };
}

}  // namespace

void Reporter::failed(Pending& pod, const Failure& failure) {
  const bool is_error = failure.outcome == Outcome::kError || failure.outcome == Outcome::kNotModelled;
  spdlog::debug("{} is not scheduled: {}", printable(pod.pod().full_name()), printable(failure.message));
  metrics_.attempt_ended(pod.pod().spec().scheduler_name.text(), is_error ? "error" : "unschedulable",
                         loop_.now() - pod.last_tried);
  // An autoscaler answers Unschedulable with new nodes, which would not help the others.
  const bool lacks_room = failure.outcome == Outcome::kUnschedulable || failure.outcome == Outcome::kWaiting;
  Report& report = reports_[pod.arrival];
  const bool is_repeat = !report.event.empty() && report.wanted.message == failure.message;
  report.wanted = {lacks_room                                   ? "Unschedulable"
                   : failure.outcome == Outcome::kQuotaExceeded ? "QuotaExceeded"
                                                                : "SchedulerError",
                   failure.message, pod.pod().nominated};
  show_condition(pod);
  note_failure(pod, report, is_repeat);
}

void Reporter::lost_nomination(Pending& pod) {
  ScheduledCondition& wanted = reports_.try_emplace(pod.arrival, Report{pod.cached.condition}).first->second.wanted;
  wanted.nominated = {};
  show_condition(pod);
}

/// A patch costs the server more than two binds, so it is sent only when the pod shows something else.
void Reporter::show_condition(Pending& pod) {
  const auto report_if_due = [this, weak = pod.weak_from_this()]() -> Report* {
    const auto alive = weak.lock();
    const auto found = alive ? reports_.find(alive->arrival) : reports_.end();
    if (found == reports_.end()) return nullptr;
    found->second.is_patching = false;
    const CachedPod& cached = alive->cached;
    const bool is_due = !cached.is_assumed() && found->second.wanted != cached.condition &&
                        found->second.patched_version != cached.version;
    return is_due ? &found->second : nullptr;
  };
  const Report* known = find_in(reports_, pod.arrival);
  Report* report = known != nullptr && !known->is_patching ? report_if_due() : nullptr;
  if (report == nullptr) return;
  report->is_patching = true;

  const auto make = [this, report_if_due, &pod]() -> std::optional<kube::Request> {
    Report* due = report_if_due();
    if (due == nullptr) return std::nullopt;
    due->patched_version = pod.cached.version;
    return condition_patch(pod.cached, due->wanted, loop_.date());
  };
  const auto answered = [this, arrival = pod.arrival](const kube::Reply& reply) {
    const auto found = reports_.find(arrival);
    if (reply.ok() || reply.is_outdated() || found == reports_.end()) return false;
    found->second.patched_version.clear();
    if (!reply.is_worth_retrying()) spdlog::warn("cannot write a pod's status: {}", reply.describe());
    return reply.is_worth_retrying();
  };
  // Evictions wait for the nomination.
  const bool nominates = report->wanted.nominated != pod.cached.condition.nominated;
  writer_.push(nominates ? Writer::kDecisions : Writer::kStatuses, {make, answered});
}

void Reporter::note_failure(Pending& pod, Report& report, bool is_repeat) {
  // Events last an hour.
  if (!is_repeat || loop_.now() - report.event_written > 50min) {
    report.repeats = 0;
    report.event_written = loop_.now();
    const auto is_latest = [this, arrival = pod.arrival](const std::string& name) {
      const Report* current = find_in(reports_, arrival);
      return current != nullptr && current->event == name;
    };
    report.event = record({"Warning",
                           "FailedScheduling",
                           "Scheduling",
                           pod.pod().spec().scheduler_name,
                           Subject(pod.cached),
                           {},
                           report.wanted.message},
                          is_latest);
  } else if (++report.repeats == 1 || loop_.now() - report.event_written > 5min) {
    report.event_written = loop_.now();
    const Json series{{"count", report.repeats + 1}, {"lastObservedTime", kube::micro_time(loop_.date())}};
    const kube::Request patch{"PATCH", events_path(pod.pod().pod_template->name_space) + "/" + report.event,
                              to_text({{"series", series}}), kube::kMergePatch};
    writer_.push(Writer::kEvents, {[patch] { return std::optional(patch); }, retry_briefly()});
  }
}

void Reporter::scheduled(const CachedPod& pod, Symbol node) {
  record({"Normal",
          "Scheduled",
          "Binding",
          pod.pod.spec().scheduler_name,
          Subject(pod),
          {},
          fmt::format("Successfully assigned {} to {}", pod.pod.full_name(), node.text())});
}

void Reporter::evicted(const Subject& victim, const Subject& preemptor, Symbol scheduler, std::string note) {
  record({"Normal", "Preempted", "Preempting", scheduler, victim, preemptor, std::move(note)});
}

void Reporter::gang_is_stuck(const CachedPod& member, std::string note) {
  record(
      {"Warning", "GangStuck", "Scheduling", member.pod.spec().scheduler_name, Subject(member), {}, std::move(note)});
}

std::string Reporter::record(Event event, std::function<bool(const std::string&)> is_wanted) {
  constexpr std::size_t kLongestPrefix = 230;
  constexpr std::size_t kLongestNote = 1024;
  const absl::Time date = loop_.date();
  last_stamp_ = std::max(last_stamp_ + 1, absl::ToUnixNanos(date));
  std::string_view prefix = cut_to(event.regarding.key.name, kLongestPrefix);
  prefix = prefix.substr(0, prefix.find_last_not_of(".-") + 1);
  std::string name = fmt::format("{}.{:x}", prefix, last_stamp_);

  auto make = [this, name, date, event = std::move(event),
               is_wanted = std::move(is_wanted)]() -> std::optional<kube::Request> {
    if (is_wanted && !is_wanted(name)) return std::nullopt;
    return kube::Request{"POST", events_path(event.regarding.key.name_space),
                         to_text({{"metadata", {{"name", name}}},
                                  {"eventTime", kube::micro_time(date)},
                                  {"type", event.type},
                                  {"reason", event.reason},
                                  {"action", event.action},
                                  {"reportingController", event.scheduler},
                                  {"reportingInstance", instance_},
                                  {"note", cut_to(event.note, kLongestNote)},
                                  {"regarding", reference_to(event.regarding)},
                                  {"related", event.related ? reference_to(*event.related) : Json()}})};
  };
  writer_.push(Writer::kEvents, {std::move(make), retry_briefly()});
  return name;
}

}  // namespace berth::live
