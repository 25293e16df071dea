#include "host/kube/reflector.h"

#include <fmt/format.h>

namespace berth::kube {
namespace {

constexpr std::chrono::seconds kProbeLifetime = 2s;

Reply unreadable(const std::exception& error) {
  return {.body = fmt::format("the reply cannot be read: {}", error.what())};
}

}  // namespace

std::string Reflector::path(std::string_view query) const {
  const std::string_view version = resource_.api_versions[api_version_];
  return fmt::format("/{}/{}/{}?{}{}{}", version == "v1" ? "api" : "apis", version, resource_.plural, query,
                     resource_.field_selector.empty() ? "" : "&fieldSelector=", resource_.field_selector);
}

void Reflector::list() {
  api_version_ = 0;
  listener_.list_begins();
  ask_for_page("");
}

/// With no resourceVersion, since an older list would overbook nodes.
void Reflector::ask_for_page(const std::string& token) {
  const std::string query =
      token.empty() ? (is_paged_ ? "limit=1000" : "") : "limit=1000&continue=" + escaped_for_url(token);
  handle_ =
      loop_.send({.path = path(query), .timeout = 70s}, [this, token](const Reply& reply) { read_page(reply, token); });
}

void Reflector::read_page(const Reply& reply, const std::string& token) {
  // A kind's own webhook or server may be down for long.
  constexpr int kPatience = 2;
  const bool is_missing = reply.status == Reply::kNotFound || reply.status == Reply::kForbidden;
  if (resource_.is_optional && token.empty() && (is_missing || (reply.status >= 500 && failures_ >= kPatience))) {
    if (!is_missing || api_version_ + 1 == resource_.api_versions.size()) return pass_over(reply);
    ++api_version_;
    return ask_for_page("");
  }
  // The pages came slower than etcd compacts, and would again. client-go too then asks for all at once.
  is_paged_ = reply.status != Reply::kGone || token.empty();
  if (!reply.ok()) return recover(reply, [this, token] { token.empty() ? list() : ask_for_page(token); });

  simdjson::dom::parser parser;  // A page needs far more room than an event, and not for long.
  std::string next;
  try {
    const Field page(parser.parse(reply.body).value());
    const Field metadata = page["metadata"];
    version_ = metadata["resourceVersion"].required_text();
    next = metadata["continue"].text();
    // The server prepares the next page while this one is decoded.
    next.empty() ? watch() : ask_for_page(next);
    page["items"].for_each(
        [&](const Field& item) { listener_.object(item, resource_.api_versions[api_version_], false); });
  } catch (const simdjson::simdjson_error& error) {
    return recover(unreadable(error), [this] { list(); });
  } catch (const FieldError& error) {
    return recover(unreadable(error), [this] { list(); });
  }
  failures_ = 0;
  last_heard_ = loop_.now();
  if (next.empty()) listener_.list_ends();
}

void Reflector::pass_over(const Reply& reply) {
  handle_ = loop_.after(30s, [this] { list(); });
  reply.status == Reply::kNotFound ? listener_.list_ends() : listener_.is_unavailable(reply);
}

/// Watches are short, since only its end shows that a quiet one is alive. A probe is shorter still.
void Reflector::watch(bool is_probe) {
  const auto lifetime = is_probe ? kProbeLifetime : std::chrono::seconds(static_cast<int>(10 + 5 * loop_.random()));
  unread_.clear();
  Request request{.path = path(fmt::format("watch=1&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                                           lifetime.count(), escaped_for_url(version_))),
                  .timeout = lifetime + 5s,
                  .on_bytes = [this](std::string_view bytes) { read_bytes(bytes); }};
  handle_ = loop_.send(std::move(request), [this, lifetime, began = loop_.now()](const Reply& reply) {
    end_watch(reply, began, lifetime);
  });
}

void Reflector::end_watch(const Reply& reply, Time began, Duration lifetime) {
  // Some proxies hang up where the server ends the reply.
  const bool has_run_its_time = reply.was_cut_short && loop_.now() >= began + lifetime;
  // A clean end may be the server dropping a slow reader, so it is only a reason to resume.
  if (reply.ok() || has_run_its_time) {
    if (loop_.now() >= began + 1s) last_heard_ = loop_.now();
    handle_ = loop_.after(began + 1s - loop_.now(), [this] { watch(); });
    return;
  }
  // If a new connection is silent too, lists may still work.
  const bool resumes = reply.is_worth_retrying() && !(lifetime == kProbeLifetime && reply.has_timed_out);
  if (reply.has_timed_out) failures_ = 0;  // It has waited long enough.
  recover(reply, [this, resumes] { resumes ? watch(true) : list(); });
}

void Reflector::read_bytes(std::string_view bytes) {
  unread_.append(bytes);
  const std::size_t size = unread_.size();
  unread_.append(simdjson::SIMDJSON_PADDING, ' ');
  std::size_t begin = 0;
  for (std::size_t end = unread_.find('\n', size - bytes.size()); end < size; end = unread_.find('\n', begin)) {
    const std::string_view line = std::string_view(unread_).substr(begin, end - begin);
    begin = end + 1;
    if (!read_event(line)) break;
  }
  unread_.erase(size).erase(0, begin);
  listener_.changes_end();
}

bool Reflector::read_event(std::string_view line) {
  try {
    const Field event(parser_.parse(line.data(), line.size(), /*realloc_if_needed=*/false).value());
    const std::string_view type = event["type"].required_text();
    const Field object = event["object"];
    if (type == "ERROR") {
      // A 504 says that the server has not reached our version, and it may never.
      const Reply reply{object["code"].int32(), object.json()};
      recover(reply, [this, resumes = reply.status == Reply::kTooManyRequests] { resumes ? watch() : list(); });
      return false;
    }
    const Field metadata = object["metadata"];
    version_ = metadata["resourceVersion"].required_text();
    failures_ = 0;
    last_heard_ = loop_.now();
    if (type != "BOOKMARK") listener_.object(object, resource_.api_versions[api_version_], type == "DELETED");
    return true;
  } catch (const simdjson::simdjson_error& error) {
    recover(unreadable(error), [this] { list(); });
  } catch (const FieldError& error) {
    recover(unreadable(error), [this] { list(); });
  }
  return false;
}

void Reflector::recover(const Reply& reply, const Task& again) {
  // A version or a page's token has expired, which is routine.
  const bool has_expired = reply.status == Reply::kGone;
  handle_ =
      loop_.after(loop_.retry_delay(reply, has_expired ? 1 : ++failures_), has_expired ? [this] { list(); } : again);
  if (!has_expired) listener_.failed(reply);
}

}  // namespace berth::kube
