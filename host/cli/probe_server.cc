#include "host/cli/probe_server.h"

#include <fmt/format.h>
#include <httplib.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/model/selector.h"

namespace berth {

ProbeServer::ProbeServer(const std::string& address, const Answers& answers)
    : server_(std::make_unique<httplib::Server>()) {
  const std::size_t colon = address.rfind(':');
  const auto port = parse_integer(std::string_view(address).substr(colon + 1));
  if (colon == std::string::npos || !port || *port < 1 || *port > UINT16_MAX) {
    throw InputError(fmt::format("--metrics-address: \"{}\" is not HOST:PORT", address));
  }
  std::string host = address.substr(0, colon);
  std::erase_if(host, [](char each) { return each == '[' || each == ']'; });

  const auto probe = [](const std::function<bool()>& passes) {
    return [passes](const httplib::Request&, httplib::Response& response) {
      const bool ok = passes();
      response.status = ok ? 200 : 503;
      response.set_content(ok ? "ok\n" : "not ok\n", "text/plain");
    };
  };
  server_->Get("/healthz", probe(answers.is_alive));
  server_->Get("/readyz", probe(answers.is_ready));
  server_->Get("/metrics", [text = answers.metrics](const httplib::Request&, httplib::Response& response) {
    response.set_content(text(), "text/plain; version=0.0.4");
  });
  server_->set_keep_alive_max_count(1);
  server_->set_payload_max_length(0);
  // By default a second berth would share the port, and answer half of the probes.
  server_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    const int off = 0;
    setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
  });
  // As in Go, no host means IPv6 and IPv4, or only the latter on a machine that lacks the former.
  const auto binds = [&](const std::string& to) { return server_->bind_to_port(to, static_cast<int>(*port)); };
  if (host.empty() ? !binds("::") && !binds("0.0.0.0") : !binds(host)) {
    throw std::runtime_error(fmt::format("cannot listen on {}; choose another --metrics-address", address));
  }
  thread_ = std::jthread([this] { server_->listen_after_bind(); });
  // Until then, stop() would do nothing.
  while (!server_->is_running()) std::this_thread::yield();
}

ProbeServer::~ProbeServer() { server_->stop(); }

}  // namespace berth
