#pragma once

#include <curl/curl.h>

#include "host/model/profile.h"

namespace berth {

/// Posts JSON to one extender, over a connection that it keeps.
class HttpClient {
 public:
  explicit HttpClient(const Extender& extender);

  /// The body of a 200 reply. Throws std::runtime_error otherwise.
  std::string post(const std::string& verb, const std::string& body);

 private:
  using StringList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  template <class Value>
  void set(CURLoption option, Value value);
  void set_source(const Extender::Tls::Source& source, CURLoption as_file, CURLoption as_data);
  void expect_name(const std::string& server_name);

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_;
  std::string url_prefix_;
  StringList headers_{nullptr, curl_slist_free_all};
  StringList routes_{nullptr, curl_slist_free_all};
};

}  // namespace berth
