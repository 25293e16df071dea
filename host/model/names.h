// Names to which Kubernetes gives a meaning.
#pragma once

#include "host/base/symbol.h"

namespace berth::names {

inline const Symbol kCpu{"cpu"};
inline const Symbol kMemory{"memory"};
inline const Symbol kPods{"pods"};
inline const Symbol kEphemeralStorage{"ephemeral-storage"};

inline const Symbol kHostname{"kubernetes.io/hostname"};
inline const Symbol kZone{"topology.kubernetes.io/zone"};
inline const Symbol kNamespaceName{"kubernetes.io/metadata.name"};

inline const Symbol kUnschedulable{"node.kubernetes.io/unschedulable"};
inline const Symbol kNotReady{"node.kubernetes.io/not-ready"};
inline const Symbol kUnreachable{"node.kubernetes.io/unreachable"};

inline const Symbol kTemplateHash{"pod-template-hash"};
inline const Symbol kRevisionHash{"controller-revision-hash"};
inline const Symbol kCompletionIndex{"batch.kubernetes.io/job-completion-index"};

/// On a pod that berth has admitted: see Pod::flavors.
inline constexpr std::string_view kFlavorsAnnotation = "berth/flavors";

inline const Symbol kDefaultScheduler{"default-scheduler"};
inline const Symbol kExtendedResources{"<extended-resources>"};
inline const Symbol kAnyAddress{"0.0.0.0"};

}  // namespace berth::names
