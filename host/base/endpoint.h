#pragma once

#include <string>

namespace berth {

/// A file of PEM, or the PEM itself.
struct Pem {
  std::string file;
  std::string data;

  bool empty() const { return file.empty() && data.empty(); }
};

struct Tls {
  bool insecure = false;
  std::string server_name;
  Pem authority;
  Pem certificate;
  Pem key;
};

/// An HTTP server, and how to reach it.
struct Endpoint {
  std::string url;  ///< Without a final slash.
  Tls tls;
  std::string proxy;  ///< If empty, the environment decides.

  /// For messages, since a URL may hold a password.
  std::string public_url() const { return url.substr(url.rfind('@') + 1); }
};

}  // namespace berth
