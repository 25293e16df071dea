# Preemption in a flat cohort, without fair sharing. The numbers and answers are those of TestPreemption in
# pkg/scheduler/preemption/preemption_test.go of kubernetes-sigs/kueue, at d1500feebb3664dc333cf7052e887e2009ed1347.
# Names are respelled as DNS labels.

- what: The lowest priority in the queue makes way.
  queues: &standalone
    standalone:
      quota: [{default: {cpu: 6}}, {alpha: {memory: 3Gi}, beta: {memory: 3Gi}}]
      preemption: {withinClusterQueue: LowerPriority}
  running: &three-equal
  - {name: low, queue: standalone, priority: -1, requests: {cpu: 2}}
  - {name: mid, queue: standalone, requests: {cpu: 2}}
  - {name: high, queue: standalone, priority: 1, requests: {cpu: 2}}
  pending: [{name: in, queue: standalone, priority: 1, requests: {cpu: 2}}]
  admitted: &starts {in: {cpu: default}}
  waiting: []
  victims: {in: [low]}

- what: Two victims go when one leaves too little room.
  queues: *standalone
  running: *three-equal
  pending: [{name: in, queue: standalone, priority: 1, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [low, mid]}

- what: A workload that outranks nobody waits.
  queues: *standalone
  running: &two-halves
  - {name: low, queue: standalone, priority: -1, requests: {cpu: 3}}
  - {name: mid, queue: standalone, requests: {cpu: 3}}
  pending: [{name: in, queue: standalone, priority: -1, requests: {cpu: 1}}]
  admitted: {}
  waiting: [in]

- what: Nothing is evicted when all the candidates together would not suffice.
  queues: *standalone
  running: *two-halves
  pending: [{name: in, queue: standalone, requests: {cpu: 4}}]
  admitted: {}
  waiting: [in]

- what: Unused quota counts towards the room needed.
  queues: *standalone
  running:
  - {name: low, queue: standalone, priority: -1, requests: {cpu: 1}}
  - {name: mid, queue: standalone, requests: {cpu: 1}}
  - {name: high, queue: standalone, priority: 1, requests: {cpu: 3}}
  pending: [{name: in, queue: standalone, priority: 1, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [low]}

- what: A small victim is put back once a larger one frees enough alone.
  queues: *standalone
  running:
  - {name: low, queue: standalone, priority: -1, requests: {cpu: 1}}
  - {name: mid, queue: standalone, requests: {cpu: 2}}
  - {name: high, queue: standalone, priority: 1, requests: {cpu: 3}}
  pending: [{name: in, queue: standalone, priority: 1, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [mid]}

- what: A borrower goes before a lower priority of the preemptor's own queue.
  queues: &pair
    c1:
      cohortName: cohort
      quota: &limited [{default: {cpu: [6, 6, null], memory: [3Gi, 3Gi, null]}}]
      preemption: &lower {withinClusterQueue: LowerPriority, reclaimWithinCohort: LowerPriority}
    c2:
      cohortName: cohort
      quota: *limited
      preemption: &only-reclaim {withinClusterQueue: Never, reclaimWithinCohort: Any}
  running:
  - {name: c1-low, queue: c1, priority: -1, requests: {cpu: 3}}
  - {name: c2-mid, queue: c2, requests: {cpu: 3}}
  - {name: c2-high, queue: c2, priority: 1, requests: {cpu: 6}}
  pending: [{name: in, queue: c1, priority: 1, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [c2-mid]}

- what: Asking for none of an exhausted resource does not count as borrowing.
  queues: *pair
  running:
  - {name: c1-low, queue: c1, priority: -1, requests: {cpu: 3, memory: 3Gi}}
  - {name: c2-mid, queue: c2, requests: {cpu: 3}}
  - {name: c2-high, queue: c2, priority: 1, requests: {cpu: 6}}
  pending: [{name: in, queue: c1, priority: 1, requests: {cpu: 3, memory: 0}}]
  admitted: &starts-with-memory {in: {cpu: default, memory: default}}
  waiting: []
  victims: {in: [c2-mid]}

- what: A preemptor that would end up borrowing takes nothing from another borrower.
  queues: *pair
  running:
  - {name: c1-high, queue: c1, priority: 1, requests: {cpu: 4}}
  - {name: c2-low-1, queue: c2, priority: -1, requests: {cpu: 4}}
  - {name: c2-low-2, queue: c2, priority: -1, requests: {cpu: 4}}
  pending: [{name: in, queue: c1, priority: 1, requests: {cpu: 4}}]
  admitted: {}
  waiting: [in]

- what: A workload may evict at home for CPU while it borrows memory.
  queues: *pair
  running:
  - {name: c1-low, queue: c1, priority: -1, requests: {cpu: 4}}
  - {name: c2-low-1, queue: c2, priority: -1, requests: {cpu: 4}}
  - {name: c2-high-2, queue: c2, priority: 1, requests: {cpu: 4}}
  pending: [{name: in, queue: c1, priority: 1, requests: {cpu: 4, memory: 5Gi}}]
  admitted: *starts-with-memory
  waiting: []
  victims: {in: [c1-low]}

- what: A queue may replace its own workload and go on borrowing.
  queues: *pair
  running:
  - {name: c1-med, queue: c1, requests: {cpu: 4}}
  - {name: c1-low, queue: c1, priority: -1, requests: {cpu: 4}}
  - {name: c2-low-1, queue: c2, priority: -1, requests: {cpu: 4}}
  pending: [{name: in, queue: c1, priority: 1, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [c1-low]}

- what: Replacing at home while borrowing needs no borrowing limit to be set.
  queues:
    d1: {cohortName: cohort-no-limits, quota: [{default: {cpu: 6, memory: 3Gi}}], preemption: *lower}
    d2: {cohortName: cohort-no-limits, quota: [{default: {cpu: 6, memory: 3Gi}}], preemption: *only-reclaim}
  running:
  - {name: d1-med, queue: d1, requests: {cpu: 4}}
  - {name: d1-low, queue: d1, priority: -1, requests: {cpu: 4}}
  - {name: d2-low-1, queue: d2, priority: -1, requests: {cpu: 4}}
  pending: [{name: in, queue: d1, priority: 1, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [d1-low]}

- what: Borrowing memory forfeits the right to reclaim CPU.
  queues: *pair
  running:
  - {name: c1-med, queue: c1, requests: {cpu: 4}}
  - {name: c2-low-1, queue: c2, priority: -1, requests: {cpu: 5}}
  - {name: c2-low-2, queue: c2, priority: -1, requests: {cpu: 1}}
  - {name: c2-low-3, queue: c2, priority: -1, requests: {cpu: 1}}
  pending: [{name: in, queue: c1, priority: 1, requests: {cpu: 2, memory: 5Gi}}]
  admitted: *starts-with-memory
  waiting: []
  victims: {in: [c1-med]}

- what: A borrowing limit adds nothing to the only queue of a cohort.
  queues:
    l1:
      cohortName: legion
      quota: [{default: {cpu: [6, 12, null], memory: [3Gi, 6Gi, null]}}]
      preemption: *lower
  running:
  - {name: l1-med, queue: l1, requests: {cpu: 4}}
  - {name: l1-low, queue: l1, priority: -1, requests: {cpu: 2}}
  pending: [{name: in, queue: l1, priority: 1, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [l1-med]}

- what: Reclaim under LowerPriority spares a borrower of equal rank.
  queues: *pair
  running:
  - {name: c1, queue: c1, requests: {cpu: 2}}
  - {name: c2-1, queue: c2, requests: {cpu: 4}}
  - {name: c2-2, queue: c2, requests: {cpu: 4}}
  pending: [{name: in, queue: c1, requests: {cpu: 4}}]
  admitted: {}
  waiting: [in]

- what: Reclaim under Any evicts a borrower of equal rank.
  queues: *pair
  running:
  - {name: c1-1, queue: c1, requests: {cpu: 4}}
  - {name: c1-2, queue: c1, priority: 1, requests: {cpu: 4}}
  - {name: c2, queue: c2, requests: {cpu: 2}}
  pending: [{name: in, queue: c2, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [c1-1]}

- what: One preemptor takes victims both at home and from a borrower.
  queues: *pair
  running:
  - {name: c1-low, queue: c1, priority: -1, requests: {cpu: 3}}
  - {name: c1-mid, queue: c1, requests: {cpu: 2}}
  - {name: c2-low, queue: c2, priority: -1, requests: {cpu: 3}}
  - {name: c2-mid, queue: c2, requests: {cpu: 4}}
  pending: [{name: in, queue: c1, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [c1-low, c2-low]}

- what: Two pod sets clear room in two flavors.
  queues: *standalone
  running:
  - {name: low-alpha, queue: standalone, priority: -1, requests: {memory: 2Gi}, flavors: {memory: alpha}}
  - {name: low-beta, queue: standalone, priority: -1, requests: {memory: 2Gi}, flavors: {memory: beta}}
  pending:
  - {name: in, queue: standalone, podSets: [{pods: 1, requests: {memory: 2Gi}}, {pods: 2, requests: {memory: 1Gi}}]}
  admitted: {in: null}  # By pod set: [{memory: alpha}, {memory: beta}].
  waiting: []
  victims: {in: [low-alpha, low-beta]}

- what: An older workload displaces the last admitted of its younger equals.
  queues:
    prevent-starvation: {quota: [{default: {cpu: 6}}], preemption: {withinClusterQueue: LowerOrNewerEqualPriority}}
  running:
  - {name: wl1, queue: prevent-starvation, priority: 2, requests: {cpu: 2}}
  - {name: wl2, queue: prevent-starvation, priority: 1, requests: {cpu: 2}, admitted: 1}
  - {name: wl3, queue: prevent-starvation, priority: 1, requests: {cpu: 2}}
  pending: [{name: in, queue: prevent-starvation, priority: 1, requests: {cpu: 2}, created: -15}]
  admitted: *starts
  waiting: []
  victims: {in: [wl2]}

- what: With borrowWithinCohort, one borrower evicts another that is under the threshold.
  queues: &tiers
    a-standard:
      cohortName: with-shared-cq
      quota: [{default: {cpu: [1, 12, null]}}]
      preemption: &only-abroad
        withinClusterQueue: Never
        reclaimWithinCohort: LowerPriority
        borrowWithinCohort: &up-to-zero {policy: LowerPriority, maxPriorityThreshold: 0}
    b-standard:
      cohortName: with-shared-cq
      quota: [{default: {cpu: [1, 12, null]}}]
      preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any, borrowWithinCohort: *up-to-zero}
    a-best-effort: {cohortName: with-shared-cq, quota: [{default: {cpu: [1, 12, null]}}], preemption: *only-abroad}
    b-best-effort: {cohortName: with-shared-cq, quota: [{default: {cpu: [0, 13, null]}}], preemption: *only-abroad}
    shared: {cohortName: with-shared-cq, quota: [{default: {cpu: 10}}]}
  running:
  - {name: a-best-effort-low, queue: a-best-effort, priority: -1, requests: {cpu: 10}}
  - {name: b-best-effort-low, queue: b-best-effort, priority: -1, requests: {cpu: 1}}
  pending: [{name: in, queue: a-standard, requests: {cpu: 10}}]
  admitted: *starts
  waiting: []
  victims: {in: [a-best-effort-low]}

- what: A priority over the threshold is safe from a preemptor that must borrow.
  queues: *tiers
  running: [{name: b-standard, queue: b-standard, priority: 1, requests: {cpu: 10}}]
  pending: [{name: in, queue: a-standard, priority: 2, requests: {cpu: 10}}]
  admitted: {}
  waiting: [in]

- what: The threshold does not bind a preemptor that stays within its quota.
  queues: *tiers
  running: [{name: b-standard, queue: b-standard, priority: 1, requests: {cpu: 13}}]
  pending: [{name: in, queue: a-standard, priority: 2, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b-standard]}

- what: borrowWithinCohort gives no right to evict at home.
  queues: *tiers
  running: [{name: a-standard, queue: a-standard, priority: 1, requests: {cpu: 13}}]
  pending: [{name: in, queue: a-standard, priority: 2, requests: {cpu: 1}}]
  admitted: {}
  waiting: [in]

- what: A borrowing queue turns on itself when its rivals are all over the threshold.
  queues: *tiers
  running:
  - {name: a-standard-1, queue: a-standard, priority: 1, requests: {cpu: 10}}
  - {name: a-standard-2, queue: a-standard, priority: 1, requests: {cpu: 1}}
  - {name: b-standard-1, queue: b-standard, priority: 1, requests: {cpu: 1}}
  - {name: b-standard-2, queue: b-standard, priority: 2, requests: {cpu: 1}}
  pending: [{name: in, queue: b-standard, priority: 3, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b-standard-1]}

- what: A rival yields only until it stops borrowing, and the rest comes from home.
  queues: *tiers
  running:
  - {name: b-standard-high, queue: b-standard, priority: 2, requests: {cpu: 10}}
  - {name: b-standard-mid, queue: b-standard, priority: 1, requests: {cpu: 1}}
  - {name: a-best-effort-low, queue: a-best-effort, priority: -1, requests: {cpu: 1}}
  - {name: a-best-effort-lower, queue: a-best-effort, priority: -2, requests: {cpu: 1}}
  pending: [{name: in, queue: b-standard, priority: 2, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [a-best-effort-lower, b-standard-mid]}

- what: Quota lent under a lending limit can be taken back.
  queues: &lenders
    lend1: {cohortName: cohort-lend, quota: [{default: {cpu: [6, null, 4]}}], preemption: *lower}
    lend2: {cohortName: cohort-lend, quota: [{default: {cpu: [6, null, 2]}}], preemption: *lower}
  running:
  - {name: lend1-low, queue: lend1, priority: -1, requests: {cpu: 3}}
  - {name: lend2-mid, queue: lend2, requests: {cpu: 3}}
  - {name: lend2-high, queue: lend2, priority: 1, requests: {cpu: 4}}
  pending: [{name: in, queue: lend1, priority: 1, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [lend2-mid]}

- what: Under lending limits too, both queues may give up a victim.
  queues: *lenders
  running:
  - {name: lend1-low, queue: lend1, priority: -1, requests: {cpu: 3}}
  - {name: lend1-mid, queue: lend1, requests: {cpu: 2}}
  - {name: lend2-low, queue: lend2, priority: -1, requests: {cpu: 3}}
  - {name: lend2-mid, queue: lend2, requests: {cpu: 4}}
  pending: [{name: in, queue: lend1, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [lend1-low, lend2-low]}

- what: A queue past its quota evicts the fewest of its own and leaves other borrowers alone.
  queues: &trio
    a:
      cohortName: cohort-three
      quota: &two-each [{default: {cpu: 2, memory: 2}}]
      preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
    b: {cohortName: cohort-three, quota: *two-each}
    c: {cohortName: cohort-three, quota: *two-each}
  running: &both-borrow
  - {name: a1, queue: a, priority: -2, requests: {cpu: 1}}
  - {name: a2, queue: a, priority: -2, requests: {cpu: 1}}
  - {name: a3, queue: a, priority: -1, requests: {cpu: 1}}
  - {name: b1, queue: b, requests: {cpu: 1}}
  - {name: b2, queue: b, requests: {cpu: 1}}
  - {name: b3, queue: b, requests: {cpu: 1}}
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1, a2]}

- what: A queue past its quota in two resources evicts only at home.
  queues: *trio
  running:
  - {name: a1, queue: a, priority: -2, requests: {cpu: 1, memory: 1}}
  - {name: a2, queue: a, priority: -2, requests: {cpu: 1, memory: 1}}
  - {name: a3, queue: a, priority: -1, requests: {cpu: 1, memory: 1}}
  - {name: b1, queue: b, requests: {cpu: 1, memory: 1}}
  - {name: b2, queue: b, requests: {cpu: 1, memory: 1}}
  - {name: b3, queue: b, requests: {cpu: 1, memory: 1}}
  pending: [{name: in, queue: a, requests: {cpu: 2, memory: 2}}]
  admitted: *starts-with-memory
  waiting: []
  victims: {in: [a1, a2]}

- what: Spare memory gives a queue past its CPU quota no claim on others.
  queues: *trio
  running: *both-borrow
  pending: [{name: in, queue: a, requests: {cpu: 2, memory: 2}}]
  admitted: *starts-with-memory
  waiting: []
  victims: {in: [a1, a2]}

- what: A queue under its quota reclaims, and evicts at home to stay within it.
  queues: *trio
  running:
  - {name: a1, queue: a, priority: -1, requests: {cpu: 1}}
  - {name: b1, queue: b, requests: {cpu: 1}}
  - {name: b2, queue: b, requests: {cpu: 1}}
  - {name: b3, queue: b, requests: {cpu: 1}}
  - {name: b4, queue: b, requests: {cpu: 1}}
  - {name: b5, queue: b, priority: -1, requests: {cpu: 1}}
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1, b5]}
