#pragma once

#include "host/plan/explain/queue_wait.h"
#include "host/report/answer.h"

namespace berth {

void add_queue_wait(const plan::QueueWait& wait, Page& page);
Json json_of_queue_wait(const plan::QueueWait& wait);

}  // namespace berth
