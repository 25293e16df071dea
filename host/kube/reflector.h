#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/kube/loop.h"
#include "host/manifest/parse/field.h"

namespace berth::kube {

/// A kind of object, in all namespaces.
struct Resource {
  std::string_view kind;
  std::string_view plural;
  std::vector<std::string_view> api_versions;  ///< The first that is served is used.
  /// If it is not served there are none, and if it cannot be read the rest goes on without it.
  bool is_optional = false;
  std::string_view field_selector;  ///< Encoded for a URL.
};

/// Lists a resource and then watches it, through every failure.
class Reflector {
 public:
  class Listener {
   public:
    /// What came of an unfinished list is void.
    virtual void list_begins() = 0;
    /// An item of the list or, after its end, a change.
    virtual void object(const Field& object, std::string_view api_version, bool is_deleted) = 0;
    virtual void list_ends() = 0;
    /// No more changes have come for now.
    virtual void changes_end() = 0;
    /// The reflector will try again.
    virtual void failed(const Reply& reply) = 0;
    /// In place of the end of an optional kind's list. The reflector will try again, but not soon.
    virtual void is_unavailable(const Reply& reply) = 0;

   protected:
    ~Listener() = default;
  };

  Reflector(Loop& loop, const Resource& resource, Listener& listener)
      : loop_(loop), resource_(resource), listener_(listener), last_heard_(loop.now()) {}

  /// Starts, or starts again, with a list that is no older than this moment.
  void list();
  void stop() { handle_ = {}; }
  /// From any thread: when the server last showed that it answers for this kind.
  Time last_heard() const { return last_heard_; }

 private:
  std::string path(std::string_view query) const;
  void ask_for_page(const std::string& token);
  void read_page(const Reply& reply, const std::string& token);
  void pass_over(const Reply& reply);
  void watch(bool is_probe = false);
  void end_watch(const Reply& reply, Time began, Duration lifetime);
  void read_bytes(std::string_view bytes);
  /// False if the watch is over.
  bool read_event(std::string_view line);
  void recover(const Reply& reply, const Task& again);

  Loop& loop_;
  const Resource& resource_;
  Listener& listener_;
  std::atomic<Time> last_heard_;
  std::size_t api_version_ = 0;
  std::string version_;
  std::string unread_;
  simdjson::dom::parser parser_;
  int failures_ = 0;
  bool is_paged_ = true;
  CancelHandle handle_;
};

}  // namespace berth::kube
