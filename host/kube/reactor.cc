#include "host/kube/reactor.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <thread>

namespace berth::kube {
namespace {

/// Without it, requests keep going into a connection whose other end has vanished.
int limit_unacknowledged_time(void* /*unused*/, curl_socket_t socket, curlsocktype /*purpose*/) {
  constexpr unsigned kMilliseconds = 30'000;
  setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &kMilliseconds, sizeof kMilliseconds);
  return CURL_SOCKOPT_OK;
}

long whole_milliseconds(Duration duration) { return std::chrono::ceil<std::chrono::milliseconds>(duration).count(); }

}  // namespace

Reactor::Reactor(Connection connection) : connection_(std::move(connection)) {
  // Past HTTP/2's streams, libcurl would open a connection for each request. Over HTTP/1.1, each watch needs one.
  constexpr long kMostConnections = 32;
  curl_multi_setopt(multi_.get(), CURLMOPT_MAX_HOST_CONNECTIONS, kMostConnections);
  curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kMostConnections);
}

Reactor::~Reactor() {
  for (const auto& [id, call] : calls_) curl_multi_remove_handle(multi_.get(), call.transfer->handle());
}

void Reactor::stop() {
  is_stopped_ = true;
  curl_multi_wakeup(multi_.get());
}

void Reactor::post(Task task) {
  const std::scoped_lock lock(mutex_);
  if (posted_.empty()) curl_multi_wakeup(multi_.get());
  posted_.push_back(std::move(task));
}

CancelHandle Reactor::after(Duration delay, Task task) {
  const Time due = due_[++last_id_] = now() + delay;
  timers_.emplace(std::pair(due, last_id_), std::move(task));
  return {*this, last_id_};
}

std::unique_ptr<Transfer> Reactor::transfer_to_server() {
  if (auto identity = connection_.credentials->current(); identity != identity_) {
    identity_ = std::move(identity);
    idle_.clear();
  }
  if (const std::uint64_t timeouts = *connection_.timeouts; !pool_ || timeouts != timeouts_before_pool_) {
    timeouts_before_pool_ = timeouts;
    idle_.clear();
    pool_ = ConnectionPool(curl_share_init(), curl_share_cleanup);
    curl_share_setopt(pool_.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
  }
  if (!idle_.empty()) {
    std::unique_ptr<Transfer> reused = std::move(idle_.back());
    idle_.pop_back();
    return reused;
  }
  Endpoint server = connection_.server;
  server.tls.certificate = identity_->certificate;
  server.tls.key = identity_->key;
  auto transfer = std::make_unique<Transfer>(server);
  transfer->set(CURLOPT_SHARE, pool_.get());
  transfer->set(CURLOPT_CONNECTTIMEOUT, 10L);
  transfer->set(CURLOPT_TCP_KEEPALIVE, 1L);
  transfer->set(CURLOPT_TCP_KEEPIDLE, 15L);
  transfer->set(CURLOPT_TCP_KEEPINTVL, 5L);
  transfer->set(CURLOPT_SOCKOPTFUNCTION, limit_unacknowledged_time);
  return transfer;
}

CancelHandle Reactor::send(Request request, OnReply on_reply) {
  Call call;
  try {
    call.transfer =
        request.elsewhere != nullptr ? std::make_unique<Transfer>(*request.elsewhere) : transfer_to_server();
  } catch (const std::runtime_error& error) {
    return after(0s, [on_reply = std::move(on_reply), reply = Reply{.body = error.what()}] { on_reply(reply); });
  }
  if (request.elsewhere == nullptr) {
    call.identity = identity_;
    call.pool = pool_;
  } else {
    call.transfer->follow_redirects();
  }
  call.on_bytes = std::move(request.on_bytes);
  call.on_reply = std::move(on_reply);

  std::vector<std::string> headers{fmt::format("Accept: {}", request.accept)};
  if (!request.body.empty()) headers.push_back(fmt::format("Content-Type: {}", request.content_type));
  if (call.identity && !call.identity->token.empty())
    headers.push_back("Authorization: Bearer " + call.identity->token);
  Transfer& transfer = *call.transfer;
  // A burst of writes waits to share one connection. Reads must not: over HTTP/1.1 a watch could wait for ever.
  transfer.set(CURLOPT_PIPEWAIT, request.body.empty() ? 0L : 1L);
  transfer.set(CURLOPT_ACCEPT_ENCODING, request.body.empty() && !call.on_bytes ? "gzip" : nullptr);
  transfer.prepare(request.method, request.path, headers, std::move(request.body),
                   call.on_bytes ? 0 : whole_milliseconds(request.timeout));
  transfer.set(CURLOPT_LOW_SPEED_LIMIT, call.on_bytes ? 1L : 0L);
  transfer.set(CURLOPT_LOW_SPEED_TIME, std::chrono::ceil<std::chrono::seconds>(request.timeout).count());
  transfer.set(CURLOPT_PRIVATE, &calls_.emplace(++last_id_, std::move(call)).first->first);
  curl_multi_add_handle(multi_.get(), transfer.handle());
  has_new_calls_ = true;
  return {*this, last_id_};
}

void Reactor::cancel(std::uint64_t id) {
  // Each is taken out first, since destroying a callback may cancel other errands.
  if (const auto due = due_.extract(id)) {
    const auto timer = timers_.extract({due.mapped(), id});
  } else if (const auto call = calls_.extract(id)) {
    curl_multi_remove_handle(multi_.get(), call.mapped().transfer->handle());
  }
}

void Reactor::run() {
  while (!is_stopped_) {
    run_tasks();
    int running = 0;
    has_new_calls_ = false;
    if (const CURLMcode code = curl_multi_perform(multi_.get(), &running))
      throw std::runtime_error(curl_multi_strerror(code));
    deliver_bytes();
    deliver_replies();
    wait();
  }
}

void Reactor::run_tasks() {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mutex_);
    tasks.swap(posted_);
  }
  for (Task& task : tasks) std::exchange(task, {})();
  // Timers that these set must wait for the next turn, or the sockets could starve.
  for (const Time start = now(); !timers_.empty() && timers_.begin()->first.first <= start;) {
    const auto timer = timers_.extract(timers_.begin());
    due_.erase(timer.key().second);
    timer.mapped()();
  }
}

void Reactor::deliver_bytes() {
  for (auto next = calls_.begin(); next != calls_.end();) {
    const std::uint64_t id = next->first;
    const Call& call = next++->second;
    if (!call.on_bytes || !call.transfer->has_received() || call.transfer->status() != 200) continue;
    const auto on_bytes = call.on_bytes;  // It may cancel its own call.
    on_bytes(call.transfer->take_received());
    next = calls_.upper_bound(id);
  }
}

void Reactor::deliver_replies() {
  int left = 0;
  while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &left)) {
    const std::uint64_t* id = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &id);
    finish(*id, message->data.result);
  }
}

void Reactor::finish(std::uint64_t id, CURLcode result) {
  Call call = std::move(calls_.extract(id).mapped());
  Transfer& transfer = *call.transfer;
  curl_off_t retry_after = 0;
  curl_easy_getinfo(transfer.handle(), CURLINFO_RETRY_AFTER, &retry_after);
  Reply reply{.body = curl_easy_strerror(result), .has_timed_out = result == CURLE_OPERATION_TIMEDOUT};
  reply.was_cut_short = !reply.has_timed_out && transfer.status() == 200;
  if (result == CURLE_OK) {
    reply = {transfer.status(), transfer.take_received(),
             std::chrono::seconds(std::min<curl_off_t>(retry_after, 3600))};
  }
  curl_multi_remove_handle(multi_.get(), transfer.handle());
  if (call.identity && reply.status == Reply::kUnauthorized) connection_.credentials->note_refused(*call.identity);
  if (result == CURLE_OPERATION_TIMEDOUT && call.pool && call.pool == pool_) ++*connection_.timeouts;
  if (call.identity && call.identity == identity_ && call.pool == pool_) idle_.push_back(std::move(call.transfer));
  call.on_reply(std::move(reply));
}

void Reactor::wait() {
  const Duration longest = timers_.empty() ? 1s : std::min<Duration>(timers_.begin()->first.first - now(), 1s);
  if (has_new_calls_ || longest <= 0s) return;
  // libcurl visits every transfer at each turn. With this many out, the server is the slow part, and a
  // moment's pause lets one turn serve many replies.
  constexpr std::size_t kBusyCalls = 24;
  if (calls_.size() >= kBusyCalls) std::this_thread::sleep_for(std::min<Duration>(longest, 8ms));
  curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(whole_milliseconds(longest)), nullptr);
}

}  // namespace berth::kube
