#include "host/model/submission.h"

#include "host/base/text.h"

namespace berth {
namespace {

const Symbol kBadTimeLimit{"a max-exec-time-seconds that is not a whole number above 0"};

}  // namespace

Submission Submission::of(const Labels& labels) {
  Submission asked{labels.get(kQueueNameLabel), labels.get(kQueuePriorityLabel)};
  if (const Symbol* limit = labels.find(kTimeLimitLabel)) {
    const std::int64_t seconds = parse_integer(limit->text()).value_or(0);
    if (seconds > 0 && seconds <= INT32_MAX) {
      asked.limit_seconds = seconds;
    } else {
      asked.unmodelled_field = kBadTimeLimit;
    }
  }
  return asked;
}

void Submission::fill_from(const Submission& inner) {
  for (const auto name : {&Submission::local_queue, &Submission::priority_class, &Submission::unmodelled_field}) {
    if ((this->*name).empty()) this->*name = inner.*name;
  }
  if (limit_seconds == kNever) limit_seconds = inner.limit_seconds;
  fails_at = std::min(fails_at, inner.fails_at);
}

}  // namespace berth
