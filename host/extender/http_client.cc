#include "host/extender/http_client.h"

#include <fmt/format.h>

namespace berth {
namespace {

/// A reply may repeat every node of a large cluster in full.
constexpr std::size_t kMaxReplyBytes = std::size_t{1} << 30;

std::size_t append_reply(char* bytes, std::size_t /*one*/, std::size_t count, void* reply) {
  auto& text = *static_cast<std::string*>(reply);
  if (text.size() + count > kMaxReplyBytes) return 0;
  text.append(bytes, count);
  return count;
}

}  // namespace

template <class Value>
void HttpClient::set(CURLoption option, Value value) {
  if (const CURLcode code = curl_easy_setopt(curl_.get(), option, value))
    throw std::runtime_error(curl_easy_strerror(code));
}

HttpClient::HttpClient(const Extender& extender)
    : curl_(curl_easy_init(), curl_easy_cleanup), url_prefix_(extender.url_prefix) {
  headers_.reset(curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"));
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(extender.timeout.count()));
  set(CURLOPT_WRITEFUNCTION, append_reply);
  const Extender::Tls& tls = extender.tls;
  set(CURLOPT_SSL_VERIFYPEER, tls.insecure ? 0L : 1L);
  set(CURLOPT_SSL_VERIFYHOST, tls.insecure ? 0L : 2L);
  if (!tls.authority.file.empty() || !tls.authority.data.empty()) set(CURLOPT_CAPATH, nullptr);
  set_source(tls.authority, CURLOPT_CAINFO, CURLOPT_CAINFO_BLOB);
  set_source(tls.certificate, CURLOPT_SSLCERT, CURLOPT_SSLCERT_BLOB);
  set_source(tls.key, CURLOPT_SSLKEY, CURLOPT_SSLKEY_BLOB);
  if (!tls.server_name.empty()) expect_name(tls.server_name);
}

void HttpClient::set_source(const Extender::Tls::Source& source, CURLoption as_file, CURLoption as_data) {
  if (!source.data.empty()) {
    std::string data = source.data;
    curl_blob blob{data.data(), data.size(), CURL_BLOB_COPY};
    set(as_data, &blob);
  } else if (!source.file.empty()) {
    set(as_file, source.file.c_str());
  }
}

/// libcurl verifies the name in the URL, so the URL takes the expected name and is routed to the real host.
void HttpClient::expect_name(const std::string& server_name) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, 0);
    return std::string(std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get());
  };
  if (curl_url_set(url.get(), CURLUPART_URL, url_prefix_.c_str(), 0) != CURLUE_OK) return;  // post() reports it.
  routes_.reset(curl_slist_append(nullptr, fmt::format("::{}:", part(CURLUPART_HOST)).c_str()));
  set(CURLOPT_CONNECT_TO, routes_.get());
  curl_url_set(url.get(), CURLUPART_HOST, server_name.c_str(), 0);
  url_prefix_ = part(CURLUPART_URL);
  if (url_prefix_.ends_with('/')) url_prefix_.pop_back();
}

std::string HttpClient::post(const std::string& verb, const std::string& body) {
  std::string reply;
  set(CURLOPT_URL, fmt::format("{}/{}", url_prefix_, verb).c_str());
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  set(CURLOPT_POSTFIELDS, body.data());
  set(CURLOPT_WRITEDATA, &reply);
  if (const CURLcode code = curl_easy_perform(curl_.get())) throw std::runtime_error(curl_easy_strerror(code));
  long status = 0;
  curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) throw std::runtime_error(fmt::format("the reply has status {}", status));
  return reply;
}

}  // namespace berth
