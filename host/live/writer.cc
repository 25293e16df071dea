#include "host/live/writer.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

namespace berth::live {

void Writer::push(Lane lane, Write write) {
  constexpr std::size_t kMostEvents = 20'000;
  if (lane == kEvents && lanes_[lane].size() >= kMostEvents) return metrics_.event_dropped();
  ++unfinished_[lane];
  lanes_[lane].push_back(std::move(write));
  pump_soon();
}

/// Never at once, so that no write goes out while a set of changes is half applied.
void Writer::pump_soon() {
  if (!pumping_) pumping_ = loop_.after(paused_until_ - loop_.now(), [this] { pump(); });
}

void Writer::pump() {
  pumping_.reset();
  if (loop_.now() < paused_until_) return pump_soon();
  for (const Lane lane : {kDecisions, kStatuses, kEvents}) {
    // A new bind should always find a free slot.
    const int slots = std::max(1, static_cast<int>(lane == kDecisions ? window_ : window_ / 2));
    while (!lanes_[lane].empty() && in_flight_ < slots && options_.may_write()) {
      Write write = std::move(lanes_[lane].front());
      lanes_[lane].pop_front();
      if (std::optional<kube::Request> request = write.make()) {
        send(lane, std::move(write), std::move(*request));
      } else {
        --unfinished_[lane];
      }
    }
    if (!lanes_[lane].empty()) break;
  }
  options_.on_progress();
}

void Writer::send(Lane lane, Write write, kube::Request request) {
  ++in_flight_;
  auto on_reply = [this, lane, write = std::move(write), id = ++last_handle_, method = request.method,
                   sent = loop_.now(), is_to_server = request.elsewhere == nullptr](const kube::Reply& reply) mutable {
    --in_flight_;
    handles_.erase(id);
    metrics_.write_answered(method, reply.status);
    if (is_to_server) adapt_to(reply);
    if (lane == kDecisions) failures_.note(reply, sent, loop_.now());
    if (write.answered(reply)) {
      const kube::Duration delay = loop_.retry_delay(reply, ++write.failures);
      handles_[id] = loop_.after(delay, [this, lane, write, id] {
        handles_.erase(id);
        lanes_[lane].push_front(write);
        pump_soon();
      });
    } else {
      --unfinished_[lane];
    }
    pump_soon();
  };
  handles_[last_handle_] = loop_.send(std::move(request), std::move(on_reply));
}

void Writer::adapt_to(const kube::Reply& reply) {
  // A 500 is about one request, such as a webhook's refusal. The others are about the server.
  if (!reply.is_worth_retrying() || reply.status == 500) {
    window_ = std::min<double>(window_ + 1 / std::sqrt(window_), options_.most_in_flight);
  } else if (loop_.now() >= paused_until_) {
    window_ = std::max(window_ / 2, 1.0);
    paused_until_ = loop_.now() + loop_.retry_delay(reply, 2);
    spdlog::warn("slowing to {} writes in flight: {}", static_cast<int>(window_), reply.describe());
  }
}

}  // namespace berth::live
