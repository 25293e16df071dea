#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// A Deployment, a Job, or any other kind that makes pods from a template. Throws FieldError.
std::unique_ptr<Workload> decode_workload(const ObjectFields& object, OwnerKind kind);

/// As one run of its Job.
std::optional<Object> decode_cron_job(const ObjectFields& object);

/// What a Job's podFailurePolicy does with a pod that has the DisruptionTarget condition.
JobRun::OnDisruption decode_failure_policy(const Field& policy);

// For kinds that keep their templates elsewhere.

/// With only what the object's metadata says.
Workload start_workload(const ObjectFields& object, Owner id, std::string_view kind);
/// `complete` adds what the workload's controller would.
void decode_template(const ObjectFields& object, const Field& pod_template, Workload& workload,
                     const std::function<void(PodSpec&)>& complete = {});

}  // namespace berth
