#pragma once

#include <curl/curl.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "host/base/endpoint.h"

namespace berth {

/// A libcurl handle for one endpoint, which carries one request after another.
class Transfer {
 public:
  explicit Transfer(const Endpoint& endpoint);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// Only for requests that carry no token.
  void follow_redirects();
  void prepare(const char* method, std::string_view path, std::span<const std::string> headers, std::string body,
               long timeout_milliseconds);

  CURL* handle() const { return curl_.get(); }
  /// 0 until the reply's headers have come.
  int status() const;
  /// What has come of the body since the last call.
  std::string take_received() { return std::exchange(received_, {}); }
  bool has_received() const { return !received_.empty(); }

  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = curl_easy_setopt(handle(), option, value))
      throw std::runtime_error(curl_easy_strerror(code));
  }

 private:
  using StringList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  void set_pem(const Pem& pem, CURLoption as_file, CURLoption as_data);
  void expect_name(const std::string& server_name);

  std::string url_;
  std::string body_;
  std::string received_;
  StringList headers_{nullptr, curl_slist_free_all};
  StringList routes_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace berth
