#include "host/live/server_version.h"

#include "host/base/json.h"
#include "host/model/rules.h"

namespace berth::live {

void VersionQuery::ask(int most_retries) {
  handle_ = loop_.send({.path = "/version"}, [this, most_retries](const kube::Reply& reply) {
    if (reply.is_worth_retrying() && failures_ < most_retries) {
      handle_ = loop_.after(loop_.retry_delay(reply, ++failures_), [this, most_retries] { ask(most_retries); });
      return;
    }
    failures_ = 0;
    const Json body = Json::parse(reply.body, nullptr, false);
    const auto text = [&](const char* key) {
      return reply.ok() && body.contains(key) && body[key].is_string() ? body[key].get<std::string>() : "";
    };
    // A control plane that is being upgraded may still behave as the release before.
    const std::int32_t emulated = minor_of("1." + text("emulationMinor"));
    answered_(emulated > 0 ? emulated : minor_of(text("gitVersion")));
  });
}

}  // namespace berth::live
