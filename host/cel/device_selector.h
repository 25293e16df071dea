#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/device_description.h"

namespace berth::cel {

struct Verdict {
  enum Kind : std::uint8_t { kMatches, kDoesNotMatch, kError, kUnknown };

  Kind kind;
  /// For kError, what follows "CEL runtime error: " in kube-scheduler's message.
  /// For kUnknown, why berth cannot be sure what kube-scheduler would do, worded to follow "a device selector".
  std::string text;
};

struct Expression;

/// A CEL expression that selects devices. Copies share one compiled form, and any thread may evaluate it.
class DeviceSelector {
 public:
  /// Bad input does not throw: see problem().
  explicit DeviceSelector(std::string_view expression);

  /// If not empty, every verdict is kUnknown, with this text.
  const std::string& problem() const { return problem_; }
  /// In order, the bare names of the only attributes and capacities that it can read. Nothing if it may read any.
  const std::optional<std::vector<std::string>>& names_read() const { return names_read_; }
  Verdict evaluate(const DeviceDescription& device) const;

 private:
  std::shared_ptr<const Expression> root_;
  std::string problem_;
  std::optional<std::vector<std::string>> names_read_;
};

}  // namespace berth::cel
