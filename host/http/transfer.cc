#include "host/http/transfer.h"

#include <fmt/format.h>

#include <cstdlib>

#include "host/base/text.h"

namespace berth {
namespace {

/// An extender's reply may repeat every node of a large cluster in full.
constexpr std::size_t kMaxReplyBytes = std::size_t{1} << 30;

std::size_t append_reply(char* bytes, std::size_t /*one*/, std::size_t count, void* reply) {
  auto& text = *static_cast<std::string*>(reply);
  if (text.size() + count > kMaxReplyBytes) return 0;
  text.append(bytes, count);
  return count;
}

}  // namespace

Transfer::Transfer(const Endpoint& endpoint) : url_(endpoint.url) {
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_USERAGENT, "berth");
  set(CURLOPT_WRITEFUNCTION, append_reply);
  set(CURLOPT_WRITEDATA, &received_);
  set_proxy(endpoint.proxy);

  const Tls& tls = endpoint.tls;
  set(CURLOPT_SSL_VERIFYPEER, tls.insecure ? 0L : 1L);
  set(CURLOPT_SSL_VERIFYHOST, tls.insecure ? 0L : 2L);
  if (!tls.authority.empty()) set(CURLOPT_CAPATH, nullptr);
  set_pem(tls.authority, CURLOPT_CAINFO, CURLOPT_CAINFO_BLOB);
  set_pem(tls.certificate, CURLOPT_SSLCERT, CURLOPT_SSLCERT_BLOB);
  set_pem(tls.key, CURLOPT_SSLKEY, CURLOPT_SSLKEY_BLOB);
  if (!tls.server_name.empty()) expect_name(tls.server_name);
}

/// As in Go, the environment's proxy is never used for loopback.
void Transfer::set_proxy(const std::string& proxy) {
  if (!proxy.empty()) {
    set(CURLOPT_PROXY, proxy.c_str());
    set(CURLOPT_NOPROXY, "");
    return;
  }
  std::string direct = "localhost,127.0.0.1,::1";
  for (const char* name : {"NO_PROXY", "no_proxy"}) {
    if (const std::string listed = from_environment(name); !listed.empty()) direct += "," + listed;
  }
  set(CURLOPT_NOPROXY, (direct + ",").find(",*,") != std::string::npos ? "*" : direct.c_str());
}

void Transfer::set_pem(const Pem& pem, CURLoption as_file, CURLoption as_data) {
  if (!pem.data.empty()) {
    std::string data = pem.data;
    curl_blob blob{data.data(), data.size(), CURL_BLOB_COPY};
    set(as_data, &blob);
  } else if (!pem.file.empty()) {
    set(as_file, pem.file.c_str());
  }
}

/// libcurl verifies the name in the URL, so the URL takes the expected name and is routed to the real host.
void Transfer::expect_name(const std::string& server_name) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, 0);
    return std::string(std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get());
  };
  if (curl_url_set(url.get(), CURLUPART_URL, url_.c_str(), 0) != CURLUE_OK) return;  // Each request reports it.
  routes_.reset(curl_slist_append(nullptr, fmt::format("::{}:", part(CURLUPART_HOST)).c_str()));
  set(CURLOPT_CONNECT_TO, routes_.get());
  curl_url_set(url.get(), CURLUPART_HOST, server_name.c_str(), 0);
  url_ = part(CURLUPART_URL);
  if (url_.ends_with('/')) url_.pop_back();
}

void Transfer::prepare(const char* method, std::string_view path, std::span<const std::string> headers,
                       std::string body, long timeout_milliseconds) {
  received_.clear();
  headers_.reset(curl_slist_append(nullptr, "Expect:"));
  for (const std::string& header : headers) curl_slist_append(headers_.get(), header.c_str());
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_URL, (url_ + std::string(path)).c_str());
  set(CURLOPT_TIMEOUT_MS, timeout_milliseconds);
  set(CURLOPT_CUSTOMREQUEST, method);
  body_ = std::move(body);
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body_.size()));
  set(CURLOPT_POSTFIELDS, body_.data());
  if (body_.empty()) set(CURLOPT_HTTPGET, 1L);
}

int Transfer::status() const {
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

}  // namespace berth
