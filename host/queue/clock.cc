#include "host/queue/clock.h"

namespace berth::queue {

/// Nothing makes a bare pod again.
bool Clock::Observer::evicted(QueuedWorkload& workload) {
  return !workload.is_leaving && workload.placements.front().pod->pod_template->owner.kind != OwnerKind::kNone;
}

Clock::Clock(Admitter& admitter, Observer& observer, std::int64_t now)
    : admitter_(admitter), observer_(observer), now_(now) {
  for (const auto& [deadline, running] : admitter.admitted().by_deadline()) schedule_end(*running);
}

void Clock::schedule_end(QueuedWorkload& running) {
  const std::int64_t end = running.is_leaving ? now_ : time_after(running.admitted, observer_.duration_of(running));
  if (end != kNever) ends_.push({std::max(end, now_), running.turn, &running});
}

/// A victim's old end comes before the end of its next run, so the workload is still there to be asked.
void Clock::drop_void_ends() {
  while (!ends_.empty() && (ends_.top().workload->admitted == kNever || ends_.top().workload->turn != ends_.top().turn))
    ends_.pop();
}

void Clock::advance_to(std::int64_t time) {
  now_ = time;
  for (; next_end() <= time; drop_void_ends()) {
    QueuedWorkload& workload = *ends_.top().workload;
    ends_.pop();
    admitter_.finish(workload, time);
    observer_.ended(workload);
  }
}

void Clock::admit() {
  for (bool has_victims = true; std::exchange(has_victims, false);) {
    for (QueuedWorkload* started : admitter_.admit(now_)) {
      for (QueuedWorkload* victim : started->victims) {
        if (!observer_.evicted(*victim)) continue;
        has_victims = true;
        victim->pods.resize(victim->placements.size());
        std::ranges::transform(victim->placements, victim->pods.begin(), &Placement::pod);
        if (!victim->demand || !victim->demand->pod_sets.empty())
          victim->demand =
              std::make_shared<const Demand>(demand_of(victim->pods, victim->queue, admitter_.admitted().tree));
        admitter_.add_waiting(*victim);
      }
      schedule_end(*started);
      observer_.started(*started);
    }
  }
  drop_void_ends();
}

}  // namespace berth::queue
