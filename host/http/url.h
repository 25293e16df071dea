#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

namespace berth {

/// One that cannot be parsed has only empty parts. Each request to it reports that.
class Url {
 public:
  explicit Url(const std::string& text) { set(CURLUPART_URL, text); }

  std::string get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    curl_url_get(url_.get(), part, &text, flags);
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text != nullptr ? text : "";
  }
  void set(CURLUPart part, const std::string& text) { curl_url_set(url_.get(), part, text.c_str(), 0); }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
};

}  // namespace berth
