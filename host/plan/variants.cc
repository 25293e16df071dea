#include "host/plan/variants.h"

#include <fmt/format.h>

#include <set>

#include "host/base/input_error.h"
#include "kernels/rules/key.h"

namespace berth::plan {
namespace {

Plugin score_plugin_named(std::string_view name) {
  std::vector<std::string_view> known;
  for (const PluginInfo& each : all_plugins()) {
    if (!each.implements(Point::kScore)) continue;
    if (each.name == name) return each.id;
    known.push_back(each.name);
  }
  throw InputError(fmt::format("--weight: \"{}\" is not one of {}", name, fmt::join(known, ", ")));
}

}  // namespace

std::vector<std::string> VariantFlags::words() const {
  std::vector<std::string> words;
  const auto add = [&](const char* flag, std::span<const std::string> values) {
    for (const std::string& each : values) words.insert(words.end(), {flag, each});
  };
  add("--config", configs);
  if (!rules.empty()) add("--rules", {&rules, 1});
  add("--weight", weights);
  add("--add-nodes", what_if.add_nodes);
  add("--cordon", what_if.cordon);
  add("--taint", what_if.taint);
  add("--remove-nodes", what_if.remove_nodes);
  add("--scale", scales);
  if (!admits_queues) words.emplace_back("--admit-queues=false");
  if (backfill) words.emplace_back("--backfill");
  if (what_if.repack) words.emplace_back("--repack");
  if (shuffle != 0) add("--shuffle", {{fmt::to_string(shuffle)}});
  return words;
}

void apply_weights(std::span<const std::string> weights, SchedulerConfig& config) {
  for (Profile& profile : config.profiles) {
    for (const std::string_view each : weights) {
      const std::size_t equals = each.find('=');
      const std::int64_t weight = parse_integer(each.substr(equals + 1)).value_or(-1);
      if (equals == std::string_view::npos || weight < 0 || weight > kMaxWeightSum)
        throw InputError(fmt::format("--weight: \"{}\" is not PLUGIN=N, with N from 0 to {}", each, kMaxWeightSum));
      profile.set_weight(score_plugin_named(each.substr(0, equals)), static_cast<std::int32_t>(weight));
    }
    std::int64_t sum = 0;
    for (const Plugin plugin : profile.at(Point::kScore)) sum += profile.weight(plugin);
    if (sum > kMaxWeightSum)
      throw InputError(fmt::format("--weight: the score weights add up to more than the limit of {}", kMaxWeightSum));
  }
}

VariantSpace::VariantSpace(VariantFlags flags, std::int64_t shuffles) : flags_(std::move(flags)), shuffles_(shuffles) {
  multiply(std::max<std::int64_t>(shuffles, 1));
  multiply(static_cast<std::int64_t>(configs()));
  for (const std::string& each : flags_.what_if.add_nodes) axes_.push_back(add_axis("--add-nodes", each));
  std::set<std::string> plugins;
  for (const std::string& each : flags_.weights) {
    const auto [plugin, is_new] = plugins.insert(each.substr(0, each.find('=')));
    if (!is_new) throw InputError(fmt::format("--weight: {} is given twice", *plugin));
    axes_.push_back(add_axis("--weight", each));
  }
}

void VariantSpace::multiply(std::int64_t count) {
  if (count > kMaxVariants || (size_ *= count) > kMaxVariants)
    throw InputError(fmt::format("that is more than the limit of {} variants", kMaxVariants));
}

VariantSpace::Axis VariantSpace::add_axis(std::string_view flag, std::string_view value) {
  const std::size_t equals = value.rfind('=');
  const std::string_view range = value.substr(equals + 1);
  const std::size_t dots = range.find("..");
  const std::size_t colon = dots != std::string_view::npos ? range.find(':', dots) : dots;
  const std::int64_t first = parse_integer(range.substr(0, dots)).value_or(-1);
  const std::int64_t last =
      dots != std::string_view::npos ? parse_integer(range.substr(0, colon).substr(dots + 2)).value_or(-1) : first;
  const std::int64_t step = colon != std::string_view::npos ? parse_integer(range.substr(colon + 1)).value_or(0) : 1;
  if (equals == std::string_view::npos || first < 0 || last < first || step < 1)
    throw InputError(fmt::format(
        "{}: \"{}\" is not NAME=N or NAME=A..B[:STEP], with 0 <= A <= B and a step of at least 1", flag, value));
  const std::int64_t count = std::min((last - first) / step, kMaxVariants) + 1;
  multiply(count);
  return {std::string(value.substr(0, equals)), first, step, count};
}

std::vector<std::int64_t> VariantSpace::numbers_at(std::size_t index) const {
  std::vector<std::int64_t> numbers(axes_.size());
  auto rest = static_cast<std::int64_t>(index / orders() / configs());
  for (std::size_t place = axes_.size(); place-- > 0;) {
    const Axis& axis = axes_[place];
    numbers[place] = axis.first + rest % axis.count * axis.step;
    rest /= axis.count;
  }
  return numbers;
}

std::vector<std::int64_t> VariantSpace::nodes_added(std::size_t index) const {
  std::vector<std::int64_t> numbers = numbers_at(index);
  numbers.resize(flags_.what_if.add_nodes.size());
  return numbers;
}

VariantFlags VariantSpace::at(std::size_t index) const {
  VariantFlags variant = flags_;
  variant.shuffle = seed_of(index);
  if (!variant.configs.empty()) variant.configs = {flags_.configs[config_of(index)]};
  const std::vector<std::int64_t> numbers = numbers_at(index);
  std::size_t place = 0;
  for (std::vector<std::string>* values : {&variant.what_if.add_nodes, &variant.weights}) {
    for (std::string& each : *values) {
      each = fmt::format("{}={}", axes_[place].name, numbers[place]);
      ++place;
    }
  }
  return variant;
}

}  // namespace berth::plan
