#include "host/http/proxy.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <arpa/inet.h>

#include "host/base/text.h"
#include "host/http/url.h"

namespace berth {
namespace {

/// As a text of 0s and 1s, so that a network is a prefix. Empty for a name.
std::string address_bits(std::string host) {
  std::erase_if(host, [](char each) { return each == '[' || each == ']'; });
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  const int count = inet_pton(AF_INET, host.c_str(), bytes.data()) == 1    ? 32
                    : inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1 ? 128
                                                                           : 0;
  std::string bits;
  for (int bit = 0; bit < count; ++bit) bits += (bytes[bit / 8] >> (7 - bit % 8) & 1) != 0 ? '1' : '0';
  return bits;
}

/// Whether one entry of NO_PROXY covers the server.
bool covers(std::string entry, const std::string& host, const std::string& port) {
  if (entry == "*") return true;
  const std::string address = address_bits(host);
  if (const std::size_t slash = entry.find('/'); slash != std::string::npos) {
    const std::string network = address_bits(entry.substr(0, slash));
    const std::optional<std::int64_t> length = parse_integer(entry.substr(slash + 1));
    return length && !network.empty() && network.size() == address.size() &&
           address.starts_with(network.substr(0, *length));
  }
  if (address_bits(entry).empty() && entry.ends_with(":" + port)) entry.erase(entry.rfind(':'));
  if (!address.empty()) return address == address_bits(entry);
  if (entry.starts_with("*.")) entry.erase(0, 1);
  return entry.starts_with('.') ? host.ends_with(entry) : host == entry || host.ends_with("." + entry);
}

std::string in_either_case(const std::string& name) {
  const std::string value = from_environment(name.c_str());
  return !value.empty() ? value : from_environment(absl::AsciiStrToLower(name).c_str());
}

std::string from_variables(const Url& url) {
  const std::string host = absl::AsciiStrToLower(url.get(CURLUPART_HOST));
  if (host == "localhost") return "";
  const std::string port = url.get(CURLUPART_PORT, CURLU_DEFAULT_PORT);
  const std::string direct = "127.0.0.0/8,::1," + absl::AsciiStrToLower(in_either_case("NO_PROXY"));
  for (const absl::string_view entry : absl::StrSplit(direct, ',', absl::SkipWhitespace())) {
    if (covers(std::string(absl::StripAsciiWhitespace(entry)), host, port)) return "";
  }
  return in_either_case(url.get(CURLUPART_SCHEME) == "https" ? "HTTPS_PROXY" : "HTTP_PROXY");
}

}  // namespace

std::string proxy_for(const Endpoint& endpoint) {
  std::string proxy = !endpoint.proxy.empty() ? endpoint.proxy : from_variables(Url(endpoint.url));
  // Go leaves it to the proxy to resolve the name, which may be known only behind it.
  if (proxy.starts_with("socks5://")) proxy.insert(proxy.find(':'), "h");
  return proxy;
}

}  // namespace berth
