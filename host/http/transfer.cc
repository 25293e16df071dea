#include "host/http/transfer.h"

#include <fmt/format.h>

#include "host/http/proxy.h"
#include "host/http/url.h"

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
  set(CURLOPT_PROXY, proxy_for(endpoint).c_str());
  set(CURLOPT_NOPROXY, "");

  const Tls& tls = endpoint.tls;
  set(CURLOPT_SSL_VERIFYPEER, tls.insecure ? 0L : 1L);
  set(CURLOPT_SSL_VERIFYHOST, tls.insecure ? 0L : 2L);
  if (!tls.authority.empty()) set(CURLOPT_CAPATH, nullptr);
  set_pem(tls.authority, CURLOPT_CAINFO, CURLOPT_CAINFO_BLOB);
  set_pem(tls.certificate, CURLOPT_SSLCERT, CURLOPT_SSLCERT_BLOB);
  set_pem(tls.key, CURLOPT_SSLKEY, CURLOPT_SSLKEY_BLOB);
  if (!tls.server_name.empty()) expect_name(tls.server_name);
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
  Url url(url_);
  if (url.get(CURLUPART_HOST).empty()) return;
  routes_.reset(curl_slist_append(nullptr, fmt::format("::{}:", url.get(CURLUPART_HOST)).c_str()));
  set(CURLOPT_CONNECT_TO, routes_.get());
  url.set(CURLUPART_HOST, server_name);
  url_ = url.get(CURLUPART_URL);
  if (url_.ends_with('/')) url_.pop_back();
}

void Transfer::follow_redirects() {
  constexpr long kAsInGo = 10;
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kAsInGo);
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
