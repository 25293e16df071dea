# Preemption in nested cohorts, without fair sharing. The numbers and answers are those of TestHierarchicalPreemptions
# in pkg/scheduler/preemption/preemption_hierarchical_test.go of kubernetes-sigs/kueue, at
# 5617456d0bbd8e0ffad38a7af119d2a80bf37aed. Names are respelled as DNS labels, and some shortened. Where a queue there
# lists no resource, it has a quota of 0 here, since a queue admits only what it lists.

- what: A queue without quota reclaims that of its cohort from an outsider.
  cohorts: &two-in-c
    c: {parentName: r, quota: [{default: {cpu: 2}}]}
  queues: &inside-and-out
    q: &in-c
      cohortName: c
      quota: &none [{default: {cpu: 0}}]
      preemption: &any {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
    q-borrowing: &in-r {cohortName: r, quota: *none, preemption: *any}
  running: [{name: admitted2, queue: q-borrowing, requests: {cpu: 2}}]
  pending: [{name: in, queue: q, requests: {cpu: 2}}]
  admitted: &starts {in: {cpu: default}}
  waiting: []
  victims: {in: [admitted2]}

- what: An outsider within its own quota is safe, however low its priority.
  cohorts: *two-in-c
  queues: &with-owner
    q: *in-c
    q-borrowing: *in-r
    q-nominal: &owner {cohortName: r, quota: [{default: {cpu: 2}}], preemption: *any}
  running:
  - {name: admitted1, queue: q-nominal, priority: -10, requests: {cpu: 2}}
  - {name: admitted2, queue: q-borrowing, requests: {cpu: 2}}
  pending: [{name: in, queue: q, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [admitted2]}

- what: A cohort's claim evicts several outsiders of higher priority.
  cohorts: *two-in-c
  queues: *inside-and-out
  running:
  - {name: admitted1, queue: q-borrowing, priority: 1, requests: {cpu: 1}}
  - {name: admitted2, queue: q-borrowing, priority: 2, requests: {cpu: 1}}
  pending: [{name: in, queue: q, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [admitted1, admitted2]}

- what: A sibling under the threshold and a lower priority at home go together.
  cohorts:
    c: {parentName: r, quota: [{default: {cpu: 3}}]}
  queues:
    q: &in-c-with-threshold
      cohortName: c
      quota: *none
      preemption:
        withinClusterQueue: LowerPriority
        reclaimWithinCohort: Any
        borrowWithinCohort: &up-to-zero {policy: LowerPriority, maxPriorityThreshold: 0}
    q-same-cohort: *in-c
  running:
  - {name: not-preemptible, queue: q-same-cohort, priority: 1, requests: {cpu: 1}}
  # Upstream it requests 1 but holds 2, so the tree starts over its quota.
  - {name: preemptible, queue: q-same-cohort, requests: {cpu: 2}}
  - {name: own-queue, queue: q, priority: -1, requests: {cpu: 1}}
  pending: [{name: in, queue: q, priority: 1, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [own-queue, preemptible]}

- what: A high-priority outsider goes before a low priority at home.
  cohorts: *two-in-c
  queues: *inside-and-out
  running:
  - {name: borrowing, queue: q-borrowing, priority: 1, requests: {cpu: 1}}
  - {name: same-queue, queue: q, priority: -2, requests: {cpu: 1}}
  pending: [{name: in, queue: q, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing]}

- what: When no outsider borrows, a sibling under the threshold goes.
  cohorts: *two-in-c
  queues: {q: *in-c-with-threshold, q-nominal: *owner, q-same-cohort: *in-c}
  running:
  - {name: nominal, queue: q-nominal, priority: -10, requests: {cpu: 2}}
  - {name: same-cohort, queue: q-same-cohort, priority: -1, requests: {cpu: 2}}
  pending: [{name: in, queue: q, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [same-cohort]}

- what: A queue's own quota is reclaimed from siblings and outsiders alike.
  cohorts: *two-in-c
  queues:
    q: {cohortName: c, quota: [{default: {cpu: 4}}], preemption: *any}
    q-borrowing: *in-r
    q-same-cohort: *in-c
  running:
  - {name: borrowing, queue: q-borrowing, priority: 10, requests: {cpu: 3}}
  - {name: same-cohort, queue: q-same-cohort, priority: 10, requests: {cpu: 3}}
  pending: [{name: in, queue: q, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing, same-cohort]}

- what: When one outsider ranks too high, a sibling makes up the difference.
  cohorts: &one-and-four
    r: {quota: [{default: {cpu: 1}}]}
    c: {parentName: r, quota: [{default: {cpu: 4}}]}
  queues: &reclaim-lower
    q:
      cohortName: c
      quota: *none
      preemption:
        {withinClusterQueue: LowerPriority, reclaimWithinCohort: LowerPriority, borrowWithinCohort: *up-to-zero}
    q-borrowing: *in-r
    q-same-cohort: *in-c
  running:
  - {name: borrowing, queue: q-borrowing, priority: -1, requests: {cpu: 2}}
  - {name: same-cohort-preemptible, queue: q-same-cohort, priority: -1, requests: {cpu: 1}}
  - {name: borrowing-not-preemptible, queue: q-borrowing, priority: 1, requests: {cpu: 2}}
  pending: [{name: in, queue: q, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing, same-cohort-preemptible]}

- what: When one outsider ranks too high, the queue itself makes up the difference.
  cohorts: *one-and-four
  queues: *reclaim-lower
  running:
  - {name: borrowing, queue: q-borrowing, priority: -1, requests: {cpu: 2}}
  - {name: same-queue-preemptible, queue: q, priority: -1, requests: {cpu: 1}}
  - {name: borrowing-not-preemptible, queue: q-borrowing, priority: 1, requests: {cpu: 2}}
  pending: [{name: in, queue: q, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing, same-queue-preemptible]}

- what: Priority ranks victims only among the outsiders that borrow.
  cohorts:
    c: {parentName: r, quota: [{default: {cpu: 3}}]}
  queues: *with-owner
  running:
  - {name: borrowing-prio-8, queue: q-borrowing, priority: 8, requests: {cpu: 1}}
  - {name: borrowing-prio-9, queue: q-borrowing, priority: 9, requests: {cpu: 1}}
  - {name: borrowing-prio-10, queue: q-borrowing, priority: 9, requests: {cpu: 1}}  # 9 upstream too.
  - {name: nominal, queue: q-nominal, priority: -2, requests: {cpu: 2}}
  pending: [{name: in, queue: q, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing-prio-8]}

- what: An outsider that borrows only its memory from the cohort still goes.
  cohorts:
    r: {quota: [{default: {cpu: 3}}]}
    c: {parentName: r, quota: [{default: {cpu: 4, memory: 4Gi}}]}
  queues:
    q: {cohortName: c, quota: &neither [{default: {cpu: 0, memory: 0}}], preemption: *any}
    q-borrowing: {cohortName: r, quota: *neither, preemption: *any}
    q-same-cohort: {cohortName: c, quota: *neither, preemption: *any}
  running:
  - {name: borrowing, queue: q-borrowing, requests: {cpu: 3, memory: 1Gi}}
  - {name: same-cohort, queue: q-same-cohort, priority: -2, requests: {cpu: 1, memory: 3Gi}}
  pending: [{name: in, queue: q, priority: -2, requests: {cpu: 2, memory: 1Gi}}]
  admitted: {in: {cpu: default, memory: default}}
  waiting: []
  victims: {in: [borrowing]}

- what: A sibling that is already leaving saves an outsider from eviction.
  cohorts: *two-in-c
  queues: {q: *in-c-with-threshold, q-borrowing: *in-r, q-same-cohort: *in-c}
  running:
  - {name: borrowing, queue: q-borrowing, priority: -10, requests: {cpu: 1}}
  - {name: evicted-same-cohort, queue: q-same-cohort, priority: -1, requests: {cpu: 1}, evicted: true}
  pending: [{name: in, queue: q, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [evicted-same-cohort]}

- what: Quota that a queue never lends adds to its cohort's claim.
  cohorts: *two-in-c
  queues:
    q: {cohortName: c, quota: [{default: {cpu: [3, null, 2]}}], preemption: *any}
    q-borrowing: *in-r
  running: [{name: borrowing, queue: q-borrowing, requests: {cpu: 4}}]
  pending: [{name: in, queue: q, priority: -2, requests: {cpu: 5}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing]}

- what: In a deep tree, a branch yields only until it is back within its quota.
  cohorts:
    c11: {parentName: r, quota: &four [{default: {cpu: 4}}]}
    c12: {parentName: r, quota: *four}
    c21: {parentName: c11, quota: *four}
    c22: {parentName: c11, quota: *four}
    c23: {parentName: c11, quota: *four}
    c31: {parentName: c21, quota: *four}
    c32: {parentName: c21, quota: *four}
  queues:
    q1: {cohortName: c12, quota: *none, preemption: *any}
    q2: {cohortName: c23, quota: *none, preemption: *any}
    q3: {cohortName: c22, quota: *none, preemption: *any}
    q4: {cohortName: c32, quota: *none, preemption: *any}
    q5: {cohortName: c31, quota: *none, preemption: *any}
  running:
  - {name: borrowing-1, queue: q1, priority: -6, requests: {cpu: 4}}
  - {name: borrowing-2, queue: q1, priority: -5, requests: {cpu: 4}}
  - {name: borrowing-3, queue: q2, priority: -9, requests: {cpu: 4}}
  - {name: borrowing-4, queue: q2, priority: -10, requests: {cpu: 4}}
  - {name: borrowing-5, queue: q3, priority: -4, requests: {cpu: 4}}
  - {name: borrowing-6, queue: q3, priority: -3, requests: {cpu: 3}}
  - {name: borrowing-7, queue: q4, priority: 4, requests: {cpu: 2}}
  - {name: borrowing-8, queue: q4, priority: 2, requests: {cpu: 3}}
  pending: [{name: in, queue: q5, priority: -2, requests: {cpu: 7}}]
  admitted: *starts
  waiting: []
  victims: {in: [borrowing-1, borrowing-4]}
