// What the StatefulSet, ephemeral volume and persistent volume controllers do about claims.
#pragma once

#include "host/model/pod.h"

namespace berth::control {

/// Gives a new pod the claims that its templates call for. An ephemeral one is always new. A StatefulSet's is kept if
/// it exists, in the storage or with `forerunner`, which may be null.
void add_claims(Pod& pod, const Storage& storage, const Pod* forerunner = nullptr);

/// Moves the pod's new claims to the storage.
void store_claims(Pod& pod, Storage& storage);

/// Binds each claim that does not wait for a pod to the smallest volume that suits it. Failing that, a claim that is
/// new gets a volume from its provisioner.
void bind_immediate_claims(Storage& storage);

}  // namespace berth::control
