// libFuzzer's way into each of berth's own parsers. BERTH_FUZZ names the target.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "host/base/input_error.h"
#include "host/cel/device_selector.h"
#include "host/kube/reflector.h"
#include "host/manifest/load.h"
#include "host/manifest/read_file.h"
#include "host/model/requests.h"
#include "host/model/selector_syntax.h"

namespace berth {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

std::string as_file(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return fmt::format("/proc/self/fd/{}", file);
}

void fuzz_quantity(std::string_view text) {
  if (const auto quantity = Quantity::parse(text)) {
    require(Quantity::parse(quantity->to_string()) == quantity);
    require(quantity->amount(names::kCpu) <= kMaxAmount);
  }
}

void fuzz_selector(std::string_view text) {
  if (text.find(':') != std::string_view::npos) {
    const Taint taint = parse_taint(text);
    return require(parse_taint(to_string(taint)) == taint);
  }
  const LabelSelector selector = parse_selector(text);
  require(parse_selector(to_string(selector)) == selector);
}

/// A verdict must not depend on what the selector is said not to read.
void fuzz_cel(std::string_view text) {
  const cel::DeviceSelector selector(text);
  DeviceDescription device{Symbol("d"),
                           {{Symbol("d/model"), Symbol("h100")}, {Symbol("d/v"), DeviceVersion{Symbol("1.2.3")}}},
                           {{Symbol("d/memory"), Quantity::from_units(80)}}};
  const cel::Verdict verdict = selector.evaluate(device);
  if (!selector.names_read() || std::ranges::count(*selector.names_read(), "index") > 0) return;
  device.attributes[Symbol("d/index")] = std::int64_t{1};
  require(selector.evaluate(device).kind == verdict.kind);
}

/// Where the blocks end must make no difference.
void fuzz_splitter(std::string_view text) {
  const auto read = [path = as_file(text)](std::size_t block_bytes) -> std::int64_t {
    Inventory inventory;
    PodPools pools;
    Problems problems;
    try {
      read_file(path, {.default_namespace = Symbol("default"), .block_bytes = block_bytes}, pools, inventory, problems);
      problems.throw_if_any();
    } catch (const InputError&) {
      return -1;
    }
    return std::ssize(inventory.pods) + std::ssize(inventory.nodes.items());
  };
  require(read(8 + text.size() % 32) == read(1 << 14));
}

void fuzz_decoder(std::string_view text) {
  for (const Pod& pod : load_cluster({{as_file(text)}}).cluster.pods) {
    for (const auto& [name, quantity] : total_requests(pod.spec(), RequestUse::kHeldNonZero))
      require(quantity.amount(name) >= 0);
  }
}

/// A server with one empty list, whose watch then sends the bytes.
class WatchRun final : kube::Loop, kube::Reflector::Listener {
 public:
  std::string events(std::string_view bytes, std::size_t piece) {
    kube::Reflector reflector(*this, resource_, *this);
    reflector.list();
    std::exchange(on_reply_, {})({200, R"({"metadata":{"resourceVersion":"1"}})"});
    for (const auto on_bytes = on_bytes_; !bytes.empty() && on_bytes_;
         bytes.remove_prefix(std::min(piece, bytes.size()))) {
      on_bytes(bytes.substr(0, piece));
    }
    return log_;
  }

 private:
  kube::Time now() const override { return {}; }
  absl::Time date() const override { return {}; }
  double random() override { return 0; }
  void post(kube::Task /*task*/) override {}
  void cancel(std::uint64_t /*id*/) override {}
  kube::CancelHandle after(kube::Duration /*delay*/, kube::Task /*task*/) override {
    on_bytes_ = nullptr;
    return {};
  }
  kube::CancelHandle send(kube::Request request, kube::OnReply on_reply) override {
    on_bytes_ = std::move(request.on_bytes);
    on_reply_ = std::move(on_reply);
    return {};
  }

  void list_begins() override {}
  void list_ends() override {}
  void changes_end() override {}
  void object(const Field& object, std::string_view /*version*/, bool is_deleted) override {
    log_ += fmt::format("{}{}", is_deleted, object.json());
  }
  void failed(const kube::Reply& reply) override { log_ += reply.describe(); }
  void is_unavailable(const kube::Reply& reply) override { failed(reply); }

  kube::Resource resource_{"Pod", "pods", {"v1"}};
  std::function<void(std::string_view)> on_bytes_;
  kube::OnReply on_reply_;
  std::string log_;
};

void fuzz_watch(std::string_view bytes) {
  require(WatchRun().events(bytes, 1 + bytes.size() % 16) == WatchRun().events(bytes, bytes.size()));
}

}  // namespace
}  // namespace berth

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace berth;
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{{"cel", fuzz_cel},           {"quantity", fuzz_quantity},
                                                        {"selector", fuzz_selector}, {"splitter", fuzz_splitter},
                                                        {"watch", fuzz_watch},       {"decoder", fuzz_decoder}}
          .at(secure_getenv("BERTH_FUZZ"));
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
