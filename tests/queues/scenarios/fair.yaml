# Preemption under fair sharing. The numbers and answers are those of TestFairPreemptions in
# pkg/scheduler/preemption/preemption_fair_test.go of kubernetes-sigs/kueue, at
# 0141167c29929c1d52ff717ed95be82251b8d74b. Names are respelled as DNS labels, and the preemptor is always `in`. Where a
# queue there lists no resource, it has a quota of 0 here.

- what: A queue under its quota takes room back from the borrower.
  fairSharing: &both [LessThanOrEqualToFinalShare, LessThanInitialShare]
  queues: &base
    a: &member
      cohortName: all
      quota: &three [{default: {cpu: 3}}]
      preemption:
        withinClusterQueue: LowerPriority
        reclaimWithinCohort: Any
        borrowWithinCohort: {policy: LowerPriority, maxPriorityThreshold: -3}
    b: *member
    c: *member
    preemptible: {cohortName: all, quota: &none [{default: {cpu: 0}}]}
  running: &three-five-one
  - &a1 {name: a1, queue: a, requests: {cpu: 1}}
  - &a2 {name: a2, queue: a, requests: {cpu: 1}}
  - &a3 {name: a3, queue: a, requests: {cpu: 1}}
  - &b1 {name: b1, queue: b, requests: {cpu: 1}}
  - &b2 {name: b2, queue: b, requests: {cpu: 1}}
  - &b3 {name: b3, queue: b, requests: {cpu: 1}}
  - &b4 {name: b4, queue: b, requests: {cpu: 1}}
  - &b5 {name: b5, queue: b, requests: {cpu: 1}}
  - &c1 {name: c1, queue: c, requests: {cpu: 1}}
  pending: [{name: in, queue: c, requests: {cpu: 1}}]
  admitted: &starts {in: {cpu: default}}
  waiting: []
  victims: {in: [b1]}

- what: The top borrower's victim is put back when the next borrower's suffices alone.
  fairSharing: *both
  queues: *base
  running:
  - {name: a1, queue: a, requests: {cpu: 3}}
  - {name: a2, queue: a, requests: {cpu: 1}}
  - {name: b1, queue: b, requests: {cpu: 2}}
  - {name: b2, queue: b, requests: {cpu: 3}}
  pending: [{name: in, queue: c, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1]}

- what: A queue may evict in order to borrow if the two shares end equal.
  fairSharing: *both
  queues: *base
  running: *three-five-one
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1]}

- what: Two equal borrowers each give up a little.
  fairSharing: *both
  queues: *base
  running:
  - {name: a1, queue: a, requests: {cpu: 500m}}
  - {name: a2, queue: a, requests: {cpu: 500m}}
  - {name: a3, queue: a, requests: {cpu: 3}}
  - {name: b1, queue: b, requests: {cpu: 500m}}
  - {name: b2, queue: b, requests: {cpu: 500m}}
  - {name: b3, queue: b, requests: {cpu: 3}}
  pending: [{name: in, queue: c, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1, b1]}

- what: A full cohort without borrowers has no victims.
  fairSharing: *both
  queues: *base
  running:
    [*a1, *a2, *a3, *b1, *b2, *b3, *c1, {name: c2, queue: c, requests: {cpu: 1}},
     {name: c3, queue: c, requests: {cpu: 1}}]
  pending: [{name: in, queue: c, requests: {cpu: 1}}]
  admitted: {}
  waiting: [in]

- what: Nothing goes if the preemptor would borrow as much as its rival does now.
  fairSharing: *both
  queues: *base
  running: [*a1, *a2, *a3, *b1, *b2, *b3, *b4, *b5]
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: {}
  waiting: [in]

- what: The queue that would have the highest share evicts its own.
  fairSharing: *both
  queues: *base
  running:
    [{name: a1-low, queue: a, priority: -1, requests: {cpu: 1}},
     {name: a2-low, queue: a, priority: -1, requests: {cpu: 1}},
     *a3, {name: a4, queue: a, requests: {cpu: 1}}, *b1, *b2, *b3, *b4, *b5]
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1-low, a2-low]}

- what: One victim comes from the top borrower and one from home.
  fairSharing: *both
  queues: *base
  running:
    [{name: a-low, queue: a, priority: -1, requests: {cpu: 1}}, *a2, *a3, *b1, *b2, *b3, *b4, *b5,
     &b6 {name: b6, queue: b, requests: {cpu: 1}}]
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [a-low, b1]}

- what: A workload that fills the cohort goes for a small one within quota.
  fairSharing: *both
  queues: *base
  running: [{name: b1, queue: b, requests: {cpu: 9}}]
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1]}

- what: One large borrower does not replace another of the same share.
  fairSharing: *both
  queues: *base
  running:
  - {name: a1, queue: a, requests: {cpu: 2}}
  - {name: b1, queue: b, requests: {cpu: 7}}
  pending: [{name: in, queue: a, requests: {cpu: 5}}]
  admitted: {}
  waiting: [in]

- what: Nothing goes if the shares allow a first victim but not the second that is needed.
  fairSharing: *both
  queues: *base
  running:
  - {name: b1, queue: b, requests: {cpu: 2}}
  - {name: b2, queue: b, requests: {cpu: 2}}
  - {name: b3, queue: b, requests: {cpu: 3}}
  pending: [{name: in, queue: a, requests: {cpu: 6}}]
  admitted: {}
  waiting: [in]

- what: A workload larger than its queue's quota evicts at home and abroad.
  fairSharing: *both
  queues: *base
  running:
  - {name: a1-low, queue: a, priority: -1, requests: {cpu: 2}}
  - {name: a2-low, queue: a, priority: -1, requests: {cpu: 1}}
  - {name: b1, queue: b, requests: {cpu: 3}}
  - {name: b2, queue: b, requests: {cpu: 3}}
  pending: [{name: in, queue: a, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1-low, b1]}

- what: The first strategy tries every candidate before the second tries any.
  fairSharing: *both
  queues: *base
  running:
  - {name: b1, queue: b, requests: {cpu: 2}}
  - {name: b2, queue: b, requests: {cpu: 1}}
  - {name: b3, queue: b, requests: {cpu: 2}}
  - *c1
  pending: [{name: in, queue: a, requests: {cpu: 3500m}}]
  admitted: *starts
  waiting: []
  victims: {in: [b2]}

- what: The second strategy takes one victim from each of two larger borrowers.
  fairSharing: *both
  queues: *base
  running:
  - {name: b1, queue: b, requests: {cpu: 2}}
  - {name: b2, queue: b, requests: {cpu: 2500m}}
  - {name: c1, queue: c, requests: {cpu: 2}}
  - {name: c2, queue: c, requests: {cpu: 2500m}}
  pending: [{name: in, queue: a, requests: {cpu: 3500m}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1, c1]}

- what: A victim of the second strategy cannot evict its preemptor in return.
  fairSharing: *both
  queues: *base
  running:
  - {name: a1, queue: a, requests: {cpu: 3500m}}
  - {name: b2, queue: b, requests: {cpu: 2500m}}
  - {name: c2, queue: c, requests: {cpu: 2500m}}
  pending: [{name: in, queue: b, requests: {cpu: 2}}]
  admitted: {}
  waiting: [in]

- what: A rival back at its quota gives no second victim, so it gives none.
  fairSharing: *both
  queues: *base
  running:
  - {name: b1, queue: b, requests: {cpu: 3}}
  - {name: b2, queue: b, requests: {cpu: 3}}
  - {name: c1, queue: c, requests: {cpu: 3}}
  pending: [{name: in, queue: a, requests: {cpu: 4}}]
  admitted: {}
  waiting: [in]

- what: Fair sharing ignores the borrowWithinCohort threshold.
  fairSharing: *both
  queues: *base
  running:
    [*a1, *a2, *a3, *b1, *b2, *b3,
     {name: preemptible1, queue: preemptible, priority: -3, requests: {cpu: 1}},
     {name: preemptible2, queue: preemptible, priority: -3, requests: {cpu: 1}},
     {name: preemptible3, queue: preemptible, priority: -3, requests: {cpu: 1}}]
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: {}
  waiting: [in]

- what: LessThanInitialShare alone picks by priority, whatever the size.
  fairSharing: [LessThanInitialShare]
  queues: *base
  running: &large-low-small-high
  - {name: a1, queue: a, requests: {cpu: 3}}
  - {name: b-low, queue: b, requests: {cpu: 5}}
  - {name: b-high, queue: b, priority: 1, requests: {cpu: 1}}
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b-low]}

- what: LessThanOrEqualToFinalShare alone passes over a low priority that is too large.
  fairSharing: [LessThanOrEqualToFinalShare]
  queues: *base
  running: *large-low-small-high
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b-high]}

- what: Twice the weight entitles a queue to borrow twice as much.
  fairSharing: *both
  queues:
    a:
      cohortName: all
      quota: *three
      weight: 2
      preemption: &any {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
    b: &plain {cohortName: all, quota: *three, preemption: *any}
    c: *plain
  running: &three-six [*a1, *a2, *a3, *b1, *b2, *b3, *b4, *b5, *b6]
  pending: [{name: in, queue: a, requests: {cpu: 2}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1, b2]}

- what: A queue of weight 0 loses all that it borrows.
  fairSharing: *both
  queues:
    a: *plain
    b: &weightless {cohortName: all, quota: *three, weight: 0, preemption: *any}
    c: *plain
  running: *three-six
  pending: [{name: in, queue: a, requests: {cpu: 3}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1, b2, b3]}

- what: A queue of weight 0 keeps its own quota.
  fairSharing: *both
  queues: {a: *plain, b: *weightless}
  running: [*a1, *a2, *a3, *b1, *b2, *b3]
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: {}
  waiting: [in]

- what: A cohort of weight 0 keeps its own quota.
  fairSharing: *both
  cohorts:
    right-cohort: {parentName: root, weight: 0, quota: &one [{default: {cpu: 1}}]}
  queues:
    left-cq: {cohortName: root, quota: *none, preemption: &reclaim {reclaimWithinCohort: Any}}
    right-cq: {cohortName: right-cohort, quota: *none, weight: 0, preemption: *reclaim}
  running: [{name: right-1, queue: right-cq, requests: {cpu: 1}}]
  pending: [{name: in, queue: left-cq, requests: {cpu: 1}}]
  admitted: {}
  waiting: [in]

- what: Under fair sharing, a queue outside any cohort still evicts by priority.
  fairSharing: *both
  queues:
    a: {quota: *one, preemption: {withinClusterQueue: LowerPriority}}
  running: [*a1]
  pending: [{name: in, queue: a, priority: 1000, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1]}

- what: Victims are spread over a tree by the weighted shares at each level.
  fairSharing: *both
  cohorts:
    root: {quota: &five [{default: {cpu: 5}}]}
    left: {parentName: root, weight: 2, quota: *five}
    right: {parentName: root, quota: *five}
  queues:
    a: {cohortName: left, quota: *one, weight: 2, preemption: *reclaim}
    b: {cohortName: left, quota: *one}
    c: {cohortName: root, quota: *one}
    d: {cohortName: right, quota: *one}
    e: {cohortName: right, quota: *one, weight: 0.99}
  running:
  - {name: b1, queue: b, priority: 1, requests: {cpu: 1}}
  - {name: b2, queue: b, priority: 2, requests: {cpu: 1}}
  - {name: b3, queue: b, priority: 3, requests: {cpu: 1}}
  - {name: b4, queue: b, priority: 4, requests: {cpu: 1}}
  - {name: b5, queue: b, priority: 5, requests: {cpu: 1}}
  - {name: c1, queue: c, priority: 1, requests: {cpu: 1}}
  - {name: c2, queue: c, priority: 2, requests: {cpu: 1}}
  - {name: c3, queue: c, priority: 3, requests: {cpu: 1}}
  - {name: c4, queue: c, priority: 4, requests: {cpu: 1}}
  - {name: c5, queue: c, priority: 5, requests: {cpu: 1}}
  - {name: d1, queue: d, priority: 1, requests: {cpu: 1}}
  - {name: d2, queue: d, priority: 2, requests: {cpu: 1}}
  - {name: d3, queue: d, priority: 3, requests: {cpu: 1}}
  - {name: d4, queue: d, priority: 4, requests: {cpu: 1}}
  - {name: d5, queue: d, priority: 5, requests: {cpu: 1}}
  - {name: e1, queue: e, priority: 1, requests: {cpu: 1}}
  - {name: e2, queue: e, priority: 2, requests: {cpu: 1}}
  - {name: e3, queue: e, priority: 3, requests: {cpu: 1}}
  - {name: e4, queue: e, priority: 4, requests: {cpu: 1}}
  - {name: e5, queue: e, priority: 5, requests: {cpu: 1}}
  pending: [{name: in, queue: a, requests: {cpu: 5}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1, b2, c1, c2, e1]}

- what: Borrowing from one's own cohort gives outsiders no claim.
  fairSharing: *both
  cohorts:
    right: {parentName: root, weight: 0.1, quota: *one}
  queues:
    a: {cohortName: root, quota: *five, weight: 10, preemption: *any}
    b: &light {cohortName: right, quota: *none, weight: 0.1}
  running:
  - &a1-low {name: a1, queue: a, priority: -1, requests: {cpu: 1}}
  - &a2-low {name: a2, queue: a, priority: -1, requests: {cpu: 1}}
  - &a3-low {name: a3, queue: a, priority: -1, requests: {cpu: 1}}
  - {name: b1, queue: b, priority: -1, requests: {cpu: 1}}
  pending: [{name: in, queue: a, requests: {cpu: 5}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1, a2, a3]}

- what: Reclaim under LowerPriority spares a high-priority borrower, whatever its share.
  fairSharing: *both
  cohorts:
    right: {parentName: root, weight: 0.1, quota: *three}
  queues:
    a:
      cohortName: root
      quota: *five
      weight: 10
      preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: LowerPriority}
    b: *light
  running: [*a1-low, *a2-low, *a3-low, {name: b1, queue: b, priority: 100, requests: {cpu: 4}}]
  pending: [{name: in, queue: a, requests: {cpu: 4}}]
  admitted: *starts
  waiting: []
  victims: {in: [a1, a2, a3]}

- what: Distant queues are compared by the weights just below their common ancestor.
  fairSharing: *both
  cohorts:
    org-a: {parentName: root, weight: 1.01}
    aa: {parentName: org-a}
    aaa: {parentName: aa}
    org-b: {parentName: root, weight: 0.99}
    bb: {parentName: org-b}
    bbb: {parentName: bb}
    org-c: {parentName: root}
    cc: {parentName: org-c}
    ccc: {parentName: cc}
    cccc: {parentName: ccc, quota: *one}
  queues:
    a: {cohortName: aaa, quota: *none, preemption: *reclaim}
    b: {cohortName: bbb, quota: *none}
  running: [*b1]
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1]}

- what: Weight 0 does not stop a queue from taking back what it lent.
  fairSharing: *both
  queues:
    a: {cohortName: root, quota: *one, weight: 0, preemption: *reclaim}
    b: &guest {cohortName: root, quota: *none, weight: 1}
  running: [*b1]
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1]}

- what: Weight 0 does not stop a cohort from taking back what it lent.
  fairSharing: *both
  cohorts:
    org-a: {parentName: root, weight: 0, quota: *one}
  queues:
    a: {cohortName: org-a, quota: *none, weight: 0, preemption: *reclaim}
    b: *guest
  running: [*b1]
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: *starts
  waiting: []
  victims: {in: [b1]}

- what: A heavy borrower of one flavor still reclaims its quota of another.
  fairSharing: *both
  queues:
    a:
      cohortName: all
      quota: [{premium: {cpu: 3}, cheap: {cpu: 0}}]
      preemption: *reclaim
      flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: MayStopSearch}
    b: {cohortName: all, quota: [{premium: {cpu: 0}, cheap: {cpu: 6}}]}
  running:
  - {name: a-prem1, queue: a, requests: {cpu: 1}, flavors: {cpu: premium}}
  - {name: a-prem2, queue: a, requests: {cpu: 1}, flavors: {cpu: premium}}
  - {name: a-cheap1, queue: a, requests: {cpu: 1}, flavors: {cpu: cheap}}
  - {name: a-cheap2, queue: a, requests: {cpu: 1}, flavors: {cpu: cheap}}
  - {name: a-cheap3, queue: a, requests: {cpu: 1}, flavors: {cpu: cheap}}
  - {name: a-cheap4, queue: a, requests: {cpu: 1}, flavors: {cpu: cheap}}
  - {name: a-cheap5, queue: a, requests: {cpu: 1}, flavors: {cpu: cheap}}
  - {name: b-prem1, queue: b, requests: {cpu: 1}, flavors: {cpu: premium}}
  pending: [{name: in, queue: a, requests: {cpu: 1}}]
  admitted: {in: {cpu: premium}}
  waiting: []
  victims: {in: [b-prem1]}
