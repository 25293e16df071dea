#include "host/kube/kubeconfig.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <deque>
#include <filesystem>
#include <optional>

#include "host/base/input_error.h"
#include "host/base/json.h"
#include "host/base/text.h"
#include "host/config/decode_extenders.h"
#include "host/kube/exec_plugin.h"
#include "host/manifest/parse/byte_source.h"
#include "host/manifest/parse/piece_parser.h"

namespace berth::kube {
namespace {

namespace fs = std::filesystem;

/// Several files, of which the first to define a name wins.
class Kubeconfig {
 public:
  explicit Kubeconfig(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) files_.emplace_back(path);
  }

  std::string current_context() const {
    for (const File& file : files_) {
      std::string name = file.read([&] { return std::string(file.root["current-context"].text()); });
      if (!name.empty()) return name;
    }
    throw InputError(fmt::format("{}: there is no current-context; name one with --context", files_.front().path));
  }

  /// Gives `decode(entry, folder)` for a "context", "cluster" or "user".
  template <class Decode>
  auto find(const std::string& kind, const std::string& name, const Decode& decode) const {
    std::optional<std::invoke_result_t<Decode, const Field&, const fs::path&>> found;
    const std::string list = kind + "s";
    for (const File& file : files_) {
      file.read([&] {
        file.root[list].for_each([&](const Field& item) {
          if (!found && item["name"].text() == name) found = decode(item[kind], fs::absolute(file.path).parent_path());
        });
      });
    }
    if (!found) throw InputError(fmt::format("{}: no {} is named \"{}\"", files_.front().path, kind, name));
    return *found;
  }

 private:
  struct File {
    explicit File(const std::string& from)
        : path(from), text(read_text(from)), parser(Symbol(from)), root(parser.parse({text, Piece::Form::kYaml, 1})) {}

    template <class Read>
    std::invoke_result_t<Read> read(const Read& fields) const {
      try {
        return fields();
      } catch (const FieldError& error) {
        const std::string_view why = error.what();  // The value that was found may be a secret.
        throw InputError(
            fmt::format("{}: {}", parser.origin_of(error).to_string(), why.substr(0, why.find(", found "))));
      }
    }

    std::string path;
    std::string text;
    PieceParser parser;
    Field root;
  };

  std::deque<File> files_;
};

Pem decode_pem_in(const fs::path& folder, const Field& entry, const std::string& name) {
  const std::string data_name = name + "-data";
  return decode_pem(entry[name], entry[data_name], folder);
}

struct ClusterEntry {
  Endpoint server;
  Json config_for_plugin;
};

ClusterEntry decode_cluster(const Field& cluster, const fs::path& folder) {
  Endpoint server{std::string(cluster["server"].required_text()),
                  {cluster["insecure-skip-tls-verify"].flag(), std::string(cluster["tls-server-name"].text()),
                   decode_pem_in(folder, cluster, "certificate-authority")},
                  std::string(cluster["proxy-url"].text())};
  server.url.erase(server.url.find_last_not_of('/') + 1);
  if (server.url.find("://") == std::string::npos) server.url.insert(0, "https://");
  std::transform(server.url.begin(), server.url.begin() + server.url.find("://"), server.url.begin(),
                 absl::ascii_tolower);
  Json config;
  cluster["extensions"].for_each([&](const Field& each) {
    if (each["name"].text() == "client.authentication.k8s.io/exec") config = Json::parse(each["extension"].json());
  });
  return {server, config};
}

/// What `provideClusterInfo` asks for.
Json cluster_info(const ClusterEntry& cluster) {
  const Endpoint& server = cluster.server;
  const Pem& authority = server.tls.authority;
  const std::string pem = authority.data.empty() && !authority.empty() ? read_text(authority.file) : authority.data;
  return {{"server", server.url},
          {"tls-server-name", server.tls.server_name},
          {"insecure-skip-tls-verify", server.tls.insecure},
          {"certificate-authority-data", absl::Base64Escape(pem)},
          {"proxy-url", server.proxy},
          {"config", cluster.config_for_plugin}};
}

ExecPlugin decode_exec(const Field& exec, const fs::path& folder, const ClusterEntry& cluster) {
  const fs::path program(exec["command"].required_text());
  ExecPlugin plugin{
      {program.has_parent_path() ? folder / program : program}, {}, std::string(exec["installHint"].text())};
  exec["args"].for_each([&](const Field& each) { plugin.command.emplace_back(each.text()); });
  exec["env"].for_each([&](const Field& each) {
    plugin.environment.push_back(fmt::format("{}={}", each["name"].required_text(), each["value"].text()));
  });
  const Field mode = exec["interactiveMode"];
  const bool wants_terminal =
      mode.one_of<bool>({{"", true}, {"Never", false}, {"IfAvailable", true}, {"Always", true}});
  plugin.is_interactive = wants_terminal && isatty(STDIN_FILENO) != 0;
  if (mode.text() == "Always" && !plugin.is_interactive) mode.fail("is Always, but standard input is not a terminal");
  Json request{{"kind", "ExecCredential"},
               {"apiVersion", exec["apiVersion"].required_text()},
               {"spec", {{"interactive", plugin.is_interactive}}}};
  if (exec["provideClusterInfo"].flag()) request["spec"]["cluster"] = cluster_info(cluster);
  plugin.environment.push_back("KUBERNETES_EXEC_INFO=" + to_text(request));
  return plugin;
}

using Fetch = std::function<Identity()>;

/// As in kubectl, a token that is stated too serves while the file cannot be read.
Identity with_token_from(const fs::path& file, Identity identity) {
  identity.expires = absl::Now() + kTokenFileLifetime;
  try {
    identity.token = read_token_file(file).token;
  } catch (const InputError&) {
    if (identity.token.empty()) throw;
  }
  return identity;
}

bool is_blank(const Field& field) {
  return !field || (field.is_text() && field.text().empty()) || (field.is_list() && field.size() == 0);
}

Fetch decode_user(const Field& user, const fs::path& folder, const ClusterEntry& cluster) {
  for (const char* name : {"auth-provider", "as", "as-groups", "username"}) {
    if (!is_blank(user[name])) user[name].fail("is not supported; use a token, a client certificate or an exec plugin");
  }
  const Identity stated{std::string(user["token"].text()), decode_pem_in(folder, user, "client-certificate"),
                        decode_pem_in(folder, user, "client-key")};
  if (!is_blank(user["tokenFile"]))
    return [stated, path = folder / user["tokenFile"].text()] { return with_token_from(path, stated); };
  if (user["exec"] && stated.token.empty() && stated.key.empty()) return decode_exec(user["exec"], folder, cluster);
  return [stated] { return Identity(stated); };
}

struct Context {
  std::string cluster;
  std::string user;
  std::string name_space;
};

Context decode_context(const Field& context, const fs::path& /*folder*/) {
  return {std::string(context["cluster"].required_text()), std::string(context["user"].text()),
          std::string(context["namespace"].text())};
}

Connection from_files(const std::vector<std::string>& paths, const std::string& context) {
  const Kubeconfig config(paths);
  const Context chosen = config.find("context", context.empty() ? config.current_context() : context, decode_context);
  const ClusterEntry cluster = config.find("cluster", chosen.cluster, decode_cluster);
  const Endpoint& server = cluster.server;
  Fetch fetch = [] { return Identity{}; };
  // Like kubectl, berth sends no credentials in the clear.
  if (!chosen.user.empty() && server.url.starts_with("https://")) {
    fetch = config.find("user", chosen.user, [&](const Field& entry, const fs::path& folder) {
      return decode_user(entry, folder, cluster);
    });
  }
  return {server, std::make_shared<Credentials>(fetch), chosen.name_space};
}

Connection from_service_account() {
  const std::string host = from_environment("KUBERNETES_SERVICE_HOST");
  if (host.empty()) throw InputError("there is no kubeconfig, and this is not a pod; name one with --kubeconfig");
  const std::string folder = "/var/run/secrets/kubernetes.io/serviceaccount/";
  const std::string address = host.find(':') == std::string::npos ? host : "[" + host + "]";
  return {{fmt::format("https://{}:{}", address, from_environment("KUBERNETES_SERVICE_PORT")),
           {.authority = {folder + "ca.crt"}}},
          std::make_shared<Credentials>([folder] { return read_token_file(folder + "token"); })};
}

}  // namespace

Connection find_cluster(const std::string& file, const std::string& context) {
  if (!file.empty()) return from_files({file}, context);
  std::vector<std::string> paths = absl::StrSplit(from_environment("KUBECONFIG"), ':', absl::SkipEmpty());
  if (paths.empty()) paths.push_back(from_environment("HOME") + "/.kube/config");
  std::erase_if(paths, [](const std::string& path) {
    std::error_code unreadable;
    return !fs::exists(path, unreadable);
  });
  if (!paths.empty()) return from_files(paths, context);
  if (!context.empty()) throw InputError(fmt::format("there is no kubeconfig to find the context \"{}\" in", context));
  return from_service_account();
}

}  // namespace berth::kube
