#include "host/kube/elector.h"

#include <fmt/format.h>

#include "host/base/text.h"
#include "host/manifest/parse/field.h"

namespace berth::kube {

std::optional<Elector::Record> Elector::decode(const Reply& reply) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (!reply.ok() || parser.parse(reply.body).get(root) != simdjson::SUCCESS) return std::nullopt;
  try {
    const Field lease(root);
    const Field metadata = lease["metadata"];
    const Field spec = lease["spec"];
    return Record{std::string(metadata["resourceVersion"].required_text()), std::string(spec["holderIdentity"].text()),
                  std::chrono::seconds(spec["leaseDurationSeconds"].int32()), spec["leaseTransitions"].int32(),
                  reply.body};
  } catch (const FieldError&) {
    return std::nullopt;
  }
}

std::string Elector::path(bool of_lease) const {
  return fmt::format("/apis/coordination.k8s.io/v1/namespaces/{}/leases{}", terms_.name_space,
                     of_lease ? "/" + terms_.name : "");
}

/// With PUT, which is all that kube-scheduler's role allows. What others keep in the Lease stays.
Request Elector::write(const Record& record, const Json& spec, Duration timeout) const {
  Json lease = Json::parse(record.json);
  lease.merge_patch({{"metadata", {{"name", terms_.name}}}, {"spec", spec}});
  const bool exists = !record.version.empty();
  return {.method = exists ? "PUT" : "POST", .path = path(exists), .body = to_text(lease), .timeout = timeout};
}

void Elector::campaign() {
  if (const std::string why(unfitness_()); !why.empty()) {
    if (!is_leader_) return end_round("");
    step_down("giving it up, as " + why);
    round_ = loop_.after(terms_.duration - terms_.renew_deadline, [this] { hand_over([this] { end_round(""); }); });
    return;
  }
  round_ = loop_.send({.path = path(true), .timeout = terms_.renew_deadline / 2},
                      [this, began = loop_.now()](const Reply& reply) { consider(reply, began); });
}

void Elector::consider(const Reply& reply, Time began) {
  if (reply.status == Reply::kNotFound) return claim({}, began);
  const std::optional<Record> record = decode(reply);
  if (!record) return end_round(reply.describe());
  // Clocks differ, so a Lease expires only when it has stood unchanged for its duration on this one.
  if (std::exchange(seen_version_, record->version) != record->version) seen_at_ = loop_.now();
  if (record->holder == identity_) return claim(*record, began);
  if (is_leader_) return step_down(fmt::format("the Lease was given to \"{}\"", printable(record->holder)));
  if (record->holder.empty() || loop_.now() >= seen_at_ + record->duration) return claim(*record, began);
  end_round("");
}

void Elector::claim(const Record& record, Time began) {
  const std::string date = micro_time(loop_.date());
  const bool exists = !record.version.empty();
  Json spec{{"holderIdentity", identity_},
            {"leaseDurationSeconds", std::chrono::ceil<std::chrono::seconds>(terms_.duration).count()},
            {"renewTime", date}};
  if (record.holder != identity_) {
    spec["acquireTime"] = date;
    spec["leaseTransitions"] = exists ? record.transitions + 1 : 0;
  }
  round_ = loop_.send(write(record, spec, terms_.renew_deadline / 2),
                      [this, until = began + terms_.renew_deadline](const Reply& reply) {
                        if (!reply.ok()) return end_round(reply.status == Reply::kConflict ? "" : reply.describe());
                        const auto expire = [this] { step_down("the Lease could not be renewed in time"); };
                        if (is_leader_ && !leads(loop_.now())) return expire();
                        is_leader_ = true;
                        leads_until_ = until;
                        deadline_ = loop_.after(until - loop_.now(), expire);
                        end_round("");
                      });
}

void Elector::end_round(const std::string& trouble) {
  const auto pause =
      std::chrono::duration_cast<Duration>(terms_.retry_period * (is_leader_ ? 1 : 1 + loop_.random() / 5));
  round_ = loop_.after(pause, [this] { campaign(); });
  on_leadership_(is_leader_, trouble);
}

void Elector::step_down(const std::string& why) {
  is_leader_ = false;
  leads_until_ = Time{};
  deadline_ = {};
  // Any other successor waits this long too, which lets the writes that are still out land first.
  round_ = loop_.after(terms_.duration - terms_.renew_deadline, [this] { campaign(); });
  on_leadership_(false, why);
}

void Elector::release(Task done) {
  leads_until_ = Time{};
  deadline_ = {};
  round_ = {};
  std::exchange(is_leader_, false) ? hand_over(std::move(done)) : done();
}

void Elector::hand_over(Task done) {
  round_ = loop_.send({.path = path(true), .timeout = 2s}, [this, done = std::move(done)](const Reply& reply) {
    const std::optional<Record> record = decode(reply);
    if (!record || record->holder != identity_) return done();
    round_ = loop_.send(write(*record, {{"holderIdentity", ""}}, 2s), [done](const Reply&) { done(); });
  });
}

}  // namespace berth::kube
