// berth with one more plugin, which keeps each node within the power that its label allows.
#include <berth/plugin.h>

#include <charconv>

namespace {

namespace plugin = berth::plugin;

class PowerBudget final : public plugin::Filter, public plugin::Score {
 public:
  explicit PowerBudget(const plugin::Arguments& arguments)
      : label_(arguments.text("label").value_or("example.com/watts")),
        watts_per_core_(arguments.integer("wattsPerCore").value_or(10)) {
    if (watts_per_core_ < 1 || watts_per_core_ > 1000) arguments.fail("wattsPerCore", "must be from 1 to 1000");
  }

  std::optional<plugin::Rejection> filter(const plugin::Pod& pod, const plugin::Node& node) const override {
    if (budget(node) <= 0) return plugin::Rejection{"node(s) had no power budget"};
    if (draw(pod, node) > budget(node)) return plugin::Rejection{"node(s) would exceed their power budget", true};
    return std::nullopt;
  }

  /// The percentage of the budget that would be left.
  std::int64_t score(const plugin::Pod& pod, const plugin::Node& node) const override {
    return draw(pod, node) >= budget(node) ? 0 : 100 - 100 * draw(pod, node) / budget(node);
  }

 private:
  std::int64_t budget(const plugin::Node& node) const {
    const std::string_view text = node.label(label_).value_or("");
    std::int64_t watts = 0;
    std::from_chars(text.data(), text.data() + text.size(), watts);
    return watts;
  }

  std::int64_t draw(const plugin::Pod& pod, const plugin::Node& node) const {
    return (node.requested("cpu") + pod.request("cpu")) * watts_per_core_ / 1000;
  }

  std::string label_;
  std::int64_t watts_per_core_;
};

}  // namespace

int main(int argc, char** argv) {
  return berth::run_command_line(argc, argv, {plugin::define<PowerBudget>("PowerBudget")});
}
