#include "host/manifest/decode/template_digest.h"

#include <absl/hash/hash.h>

#include <array>

namespace berth {
namespace {

/// A field's key, and the JSON of a value that the API server gives it.
using Default = std::pair<std::string_view, std::string_view>;
constexpr auto kDefaults = std::to_array<Default>({
    {"apiVersion", R"("v1")"},
    {"defaultMode", "420"},
    {"divisor", R"("0")"},
    {"dnsPolicy", R"("ClusterFirst")"},
    {"expirationSeconds", "3600"},
    {"failureThreshold", "3"},
    {"path", R"("/")"},
    {"periodSeconds", "10"},
    {"protocol", R"("TCP")"},
    {"restartPolicy", R"("Always")"},
    {"schedulerName", R"("default-scheduler")"},
    {"scheme", R"("HTTP")"},
    {"successThreshold", "1"},
    {"terminationGracePeriodSeconds", "30"},
    {"terminationMessagePath", R"("/dev/termination-log")"},
    {"terminationMessagePolicy", R"("File")"},
    {"timeoutSeconds", "1"},
    {"volumeMode", R"("Filesystem")"},
    // Zeros that it leaves out.
    {"hostIPC", "false"},
    {"hostNetwork", "false"},
    {"hostPID", "false"},
    {"hostPort", "0"},
    {"initialDelaySeconds", "0"},
    {"readOnly", "false"},
    {"stdin", "false"},
    {"tty", "false"},
});

/// It respells quantities, and copies the service account to an older field. The PodSpec has the resources.
constexpr auto kLeftOut =
    std::to_array<std::string_view>({"resources", "sizeLimit", "serviceAccount", kRestartAnnotation});

bool has_usual_pull_policy(const Field& container) {
  const std::string_view image = container["image"].text();
  const bool is_latest =
      image.ends_with(":latest") || image.substr(image.rfind('/') + 1).find(':') == std::string_view::npos;
  return container["imagePullPolicy"].text() == (is_latest ? "Always" : "IfNotPresent");
}

std::size_t mixed(std::size_t seed, std::string_view text) {
  return absl::HashOf(seed, absl::string_view(text.data(), text.size()));
}

/// 0 for what is absent or empty, or is a default.
std::size_t digest_of(std::string_view key, const Field& field) {
  std::size_t digest = 0;
  if (field.is_list()) {
    field.for_each([&](const Field& item) { digest = absl::HashOf(digest, digest_of("", item)); });
  } else if (field.is_object()) {
    field.for_each_member([&](std::string_view name, const Field& member) {
      if (std::ranges::count(kLeftOut, name) > 0 || (name == "imagePullPolicy" && has_usual_pull_policy(field))) return;
      // Added up, since the members' order means nothing.
      if (const std::size_t part = digest_of(name, member); part != 0) digest += mixed(part, name);
    });
  } else if (field) {
    const std::string json = field.json();
    if (json != R"("")" && std::ranges::count(kDefaults, Default{key, json}) == 0) digest = mixed(0, json);
  }
  return digest;
}

}  // namespace

std::size_t digest_template(const Field& pod_template) {
  const Field metadata = pod_template["metadata"];
  return absl::HashOf(digest_of("", metadata["annotations"]), digest_of("", pod_template["spec"]));
}

}  // namespace berth
