# Admission: limits, flavors and the order between queues. The numbers and answers are those of three tests under
# pkg/scheduler in kubernetes-sigs/kueue, named at the head of each part. Names are respelled as DNS labels, and made
# unique or shortened where that helps. A queue outside any cohort drops its borrowing limits, which do nothing there.

# TestSchedule in scheduler_test.go, at 955a6817afedfac0392baf7fca18397cc67a5c1b. It runs one cycle; these are cases
# whose answer later cycles would not change, beyond starting a preemptor.

- what: The search for a flavor goes past one that has no victims.
  queues:
    other-alpha:
      quota: [{on-demand: {cpu: 50}, spot: {cpu: 100}}]
      preemption: {withinClusterQueue: LowerPriority}
      flavorFungibility: {whenCanPreempt: MayStopSearch}
  running: [{name: admitted, queue: other-alpha, requests: {cpu: 50}, flavors: &on-demand {cpu: on-demand}}]
  pending: [{name: new, queue: other-alpha, requests: {cpu: 20}}]
  admitted: {new: &spot {cpu: spot}}
  waiting: []

- what: A gang one CPU over the quota left waits whole.
  namespaces: &departments {sales: {dep: sales}, eng-alpha: {dep: eng}, eng-beta: {dep: eng}, lend: {dep: lend}}
  queues:
    sales: &sales
      namespaceSelector: {matchExpressions: [{key: dep, operator: In, values: [sales]}]}
      queueingStrategy: StrictFIFO
      quota: [{default: {cpu: 50}}]
  running: [{name: assigned, queue: sales, pods: 40, requests: {cpu: 1}}]
  pending: [{name: new, namespace: sales, queue: sales, pods: 11, requests: {cpu: 1}}]
  admitted: {}
  waiting: [new]

- what: An idle queue turns away a namespace that it does not select.
  namespaces: *departments
  queues: &eng
    eng-alpha: &eng-alpha
      cohortName: eng
      namespaceSelector: &engineers {matchExpressions: [{key: dep, operator: In, values: [eng]}]}
      queueingStrategy: StrictFIFO
      quota: [{on-demand: {cpu: [50, 50, null]}, spot: {cpu: [100, 0, null]}}]
    eng-beta: &eng-beta
      cohortName: eng
      namespaceSelector: *engineers
      queueingStrategy: StrictFIFO
      preemption: &any {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
      quota:
      - &mostly-on-demand {on-demand: {cpu: [50, 10, null]}, spot: {cpu: [0, 100, null]}}
      - {model-a: {example.com/gpu: [20, 0, null]}}
  running: []
  pending: [{name: new, namespace: sales, queue: eng-alpha, requests: {cpu: 1}}]
  admitted: {}
  waiting: [new]

- what: Unrelated queues both admit, one by borrowing its first flavor.
  namespaces: *departments
  queues: {sales: *sales, eng-alpha: *eng-alpha, eng-beta: *eng-beta}
  running: []
  pending:
  - {name: new-sales, namespace: sales, queue: sales, requests: {cpu: 1}}
  - {name: new-alpha, namespace: eng-alpha, queue: eng-alpha, pods: 51, requests: {cpu: 1}}
  admitted: {new-sales: &default {cpu: default}, new-alpha: *on-demand}
  waiting: []

- what: Siblings within their quotas both start.
  namespaces: *departments
  queues: *eng
  running: []
  pending:
  - {name: new-alpha, namespace: eng-alpha, queue: eng-alpha, pods: 40, requests: {cpu: 1}}
  - {name: new-beta, namespace: eng-beta, queue: eng-beta, pods: 40, requests: {cpu: 1}}
  admitted: {new-alpha: *on-demand, new-beta: *on-demand}
  waiting: []

- what: A second pod set moves on when the first has reached the borrowing limit.
  namespaces: *departments
  queues: *eng
  running: []
  pending:
  - name: new
    namespace: eng-beta
    queue: eng-beta
    podSets: [{pods: 10, requests: {cpu: 6, example.com/gpu: 1}}, {pods: 40, requests: {cpu: 1}}]
  admitted: {new: null}  # By pod set: [{cpu: on-demand, example.com/gpu: model-a}, {cpu: spot}].
  waiting: []

- what: A queue borrows exactly what its sibling leaves.
  namespaces: *departments
  queues: *eng
  running: []
  pending:
  - {name: new-alpha, namespace: eng-alpha, queue: eng-alpha, pods: 45, requests: {cpu: 1}}
  - {name: new-beta, namespace: eng-beta, queue: eng-beta, pods: 55, requests: {cpu: 1}}
  admitted: {new-alpha: *on-demand, new-beta: *on-demand}
  waiting: []

- what: A head that waits for one flavor does not stop the borrowing of another.
  namespaces: *departments
  queues: *eng
  running:
  - {name: user-on-demand, queue: eng-beta, requests: {cpu: 50}, flavors: *on-demand}
  - {name: user-spot, queue: eng-beta, requests: {cpu: 1}, flavors: *spot}
  pending:
  - {name: can-reclaim, namespace: eng-alpha, queue: eng-alpha, requests: {cpu: 100}}
  - {name: needs-to-borrow, namespace: eng-beta, queue: eng-beta, requests: {cpu: 1}}
  admitted: {needs-to-borrow: *on-demand}
  waiting: [can-reclaim]

- what: An idle sibling lends no more than its lending limit.
  namespaces: *departments
  queues:
    lend-a:
      cohortName: lend
      namespaceSelector: &lenders {matchExpressions: [{key: dep, operator: In, values: [lend]}]}
      quota: [{default: {cpu: [3, null, 2]}}]
    lend-b: {cohortName: lend, namespaceSelector: *lenders, quota: [{default: {cpu: [2, null, 2]}}]}
  running: [{name: a, queue: lend-b, requests: {cpu: 2}}]
  pending: [{name: b, namespace: lend, queue: lend-b, requests: {cpu: 3}}]
  admitted: {}
  waiting: [b]

- what: With both flavors full, victims come from the one in which the queue has quota.
  namespaces: *departments
  queues: *eng
  running:
  - {name: use-all-spot, queue: eng-alpha, requests: {cpu: 100}, flavors: *spot}
  - {name: low-1, queue: eng-beta, priority: -1, requests: {cpu: 30}, flavors: *on-demand}
  - {name: low-2, queue: eng-beta, priority: -2, requests: {cpu: 10}, flavors: *on-demand}
  - {name: borrower, queue: eng-alpha, requests: {cpu: 60}, flavors: *on-demand}
  pending: [{name: preemptor, namespace: eng-beta, queue: eng-beta, requests: {cpu: 20}}]
  admitted: {preemptor: null}
  waiting: []
  victims: {preemptor: [borrower, low-2]}

- what: A sibling's idle GPUs are out of reach of a queue that lists none.
  namespaces: *departments
  queues: *eng
  running: []
  pending: [{name: new, namespace: eng-alpha, queue: eng-alpha, requests: {example.com/gpu: 1}}]
  admitted: {}
  waiting: [new]

- what: A gang takes the second flavor when the cohort has too little of the first.
  namespaces: *departments
  queues: *eng
  running: [{name: existing, queue: eng-beta, pods: 45, requests: {cpu: 1}, flavors: *on-demand}]
  pending: [{name: new, namespace: eng-alpha, queue: eng-alpha, pods: 60, requests: {cpu: 1}}]
  admitted: {new: *spot}
  waiting: []

- what: Heads within quota start while a borrower's next gang waits.
  namespaces: *departments
  queues:
    eng-alpha: *eng-alpha
    eng-beta: *eng-beta
    eng-gamma: {cohortName: eng, quota: [*mostly-on-demand], preemption: *any}
  running:  # Upstream these are the two pod sets of one workload.
  - {name: borrow-on-demand, queue: eng-gamma, pods: 51, requests: {cpu: 1}, flavors: *on-demand}
  - {name: use-all-spot, queue: eng-gamma, pods: 100, requests: {cpu: 1}, flavors: *spot}
  pending:
  - {name: new-beta, namespace: eng-beta, queue: eng-beta, pods: 50, requests: {cpu: 1}, created: -2}
  - {name: new-alpha, namespace: eng-alpha, queue: eng-alpha, requests: {cpu: 1}, created: -1}
  - {name: new-gamma, queue: eng-gamma, pods: 50, requests: {cpu: 1}}
  admitted: {new-beta: *on-demand, new-alpha: *on-demand}
  waiting: [new-gamma]

- what: Borrowers of different resources do not compete.
  queues: &three-alike
    cq1: &alike
      cohortName: co
      quota: [{default: {example.com/r1: [10, 10, null], example.com/r2: [10, 10, null]}}]
      preemption: *any
    cq2: *alike
    cq3: *alike
  running: []
  pending:
  - &wl1 {name: wl1, queue: cq1, priority: -1, requests: {example.com/r1: 16}}
  - {name: wl2, queue: cq2, priority: -2, requests: {example.com/r2: 16}}
  admitted: {wl1: &r1 {example.com/r1: default}, wl2: {example.com/r2: default}}
  waiting: []

- what: Two borrowers may fill the cohort between them.
  queues: *three-alike
  running: []
  pending: [*wl1, {name: wl2, queue: cq2, priority: -2, requests: {example.com/r1: 14}}]
  admitted: {wl1: *r1, wl2: *r1}
  waiting: []

- what: Of two borrowers that do not both fit, the higher priority starts.
  queues: *three-alike
  running: []
  pending: [*wl1, {name: wl2, queue: cq2, priority: -2, requests: {example.com/r1: 16}}]
  admitted: {wl1: *r1}
  waiting: [wl2]

- what: An older head stuck at its borrowing limit leaves the rest to a younger borrower.
  queues:
    cq-shared: {cohortName: preemption-while-borrowing, quota: [{default: {cpu: [4, 0, null]}}]}
    cq-a:
      cohortName: preemption-while-borrowing
      quota: [{default: {cpu: [0, 3, null]}}]
      preemption: &while-borrowing {reclaimWithinCohort: LowerPriority, borrowWithinCohort: {policy: LowerPriority}}
    cq-b: {cohortName: preemption-while-borrowing, quota: [{default: {cpu: 0}}], preemption: *while-borrowing}
  running: [{name: admitted-a, queue: cq-a, requests: {cpu: 2}}]
  pending:
  - {name: a, queue: cq-a, requests: {cpu: 3}, created: 1}
  - {name: b, queue: cq-b, requests: {cpu: 1}, created: 2}
  admitted: {b: *default}
  waiting: [a]

- what: A workload larger than its queue's quota evicts nobody, even at home.
  queues:
    other-alpha: {cohortName: other, quota: [{on-demand: {cpu: 2}}], preemption: *any}
    other-beta: {cohortName: other, quota: [{on-demand: {cpu: 2}}]}
  running:
  - {name: a1, queue: other-alpha, priority: -1, requests: {cpu: 1}}
  - {name: b1, queue: other-beta, priority: -1, requests: {cpu: 1}}
  pending: [{name: incoming, queue: other-alpha, priority: 1, requests: {cpu: 3}}]
  admitted: {}
  waiting: [incoming]

# TestScheduleForFairSharing in scheduler_fs_test.go, at the same commit and chosen by the same rule.

- what: A branch within its quota goes before a queue within its own in a borrowing branch.
  fairSharing: &both [LessThanOrEqualToFinalShare, LessThanInitialShare]
  cohorts:
    cohort-a: {parentName: root, quota: &ten [{on-demand: {cpu: 10}}]}
    cohort-b: {parentName: root}
  queues:
    cq-a: {cohortName: cohort-a, quota: &none [{on-demand: {cpu: 0}}]}
    cq-b: &cq-b {cohortName: cohort-b, quota: [{on-demand: {cpu: 5}}]}
    cq-c: &cq-c {cohortName: cohort-b, quota: *none}
  running: &c0 [{name: c0, queue: cq-c, requests: {cpu: 10}}]
  pending: &five-each
  - {name: wl-a, queue: cq-a, requests: {cpu: 5}}
  - {name: wl-b, queue: cq-b, requests: {cpu: 5}}
  admitted: {wl-a: *on-demand}
  waiting: [wl-b]

- what: Quota held a level further down still puts its branch first.
  fairSharing: *both
  cohorts:
    cohort-a: {parentName: root}
    sub-a: {parentName: cohort-a, quota: *ten}
    cohort-b: {parentName: root}
  queues: {cq-a: {cohortName: sub-a, quota: *none}, cq-b: *cq-b, cq-c: *cq-c}
  running: *c0
  pending: *five-each
  admitted: {wl-a: *on-demand}
  waiting: [wl-b]

- what: A branch's quota is that of its cohort and its queues together.
  fairSharing: *both
  cohorts:
    cohort-a: {parentName: root, quota: *ten}
    cohort-b: {parentName: root, quota: *ten}
  queues:
    cq-a1: {cohortName: cohort-a, quota: [{on-demand: {cpu: 5}}]}
    cq-a2: {cohortName: cohort-a, quota: [{on-demand: {cpu: 3}}]}
    cq-b: *cq-b
    cq-c: {cohortName: cohort-b, quota: [{on-demand: {cpu: 3}}]}
  running:
  - {name: a2-admitted, queue: cq-a2, requests: {cpu: 6}}
  - {name: c-admitted, queue: cq-c, requests: {cpu: 20}}
  pending:
  - {name: wl-a1, queue: cq-a1, requests: {cpu: 7}}
  - {name: wl-b, queue: cq-b, requests: {cpu: 4}}
  admitted: {wl-a1: *on-demand}
  waiting: [wl-b]

- what: Each cohort competes with the head that won among its children.
  fairSharing: *both
  cohorts:
    cohort-a: {quota: [{on-demand: {cpu: 200}}]}
    cohort-b: {parentName: cohort-a}
    cohort-c: {parentName: cohort-a}
  queues:
    d: {cohortName: cohort-b, quota: *none}
    e: {cohortName: cohort-b, quota: *none}
    f: {cohortName: cohort-c, quota: *none}
    g: {cohortName: cohort-c, quota: *none}
  running:
  - {name: d0, queue: d, requests: {cpu: 10}}
  - {name: e0, queue: e, requests: {cpu: 20}}
  - {name: g0, queue: g, requests: {cpu: 100}}
  pending:
  - {name: d1, queue: d, requests: {cpu: 70}}
  - {name: e1, queue: e, requests: {cpu: 61}}
  - {name: f1, queue: f, requests: {cpu: 1}}
  - {name: g1, queue: g, requests: {cpu: 1}}
  admitted: {d1: *on-demand}
  waiting: [e1, f1, g1]

- what: Shares count the head, so an idle queue with a large one can lose.
  fairSharing: *both
  cohorts:
    cohort-a: {quota: [{on-demand: {cpu: 100}}]}
  queues:
    b: {cohortName: cohort-a, quota: *none}
    c: {cohortName: cohort-a, quota: *none}
  running: [{name: b0, queue: b, requests: {cpu: 10}}]
  pending:
  - {name: b1, queue: b, requests: {cpu: 50}}
  - {name: c1, queue: c, requests: {cpu: 75}}
  admitted: {b1: *on-demand}
  waiting: [c1]

- what: Between queues of weight 0, the smaller loan beats the higher priority.
  fairSharing: *both
  cohorts:
    cohort-a: {quota: [{on-demand: {cpu: 8}}]}
  queues:
    b: &weightless
      cohortName: cohort-a
      quota: *none
      weight: 0
      preemption: {withinClusterQueue: Never, reclaimWithinCohort: Any}
    c: *weightless
  running: [{name: b0, queue: b, requests: {cpu: 4}}]
  pending:
  - {name: b1, queue: b, priority: 9001, requests: {cpu: 4}}
  - {name: c1, queue: c, requests: {cpu: 4}}
  admitted: {c1: *on-demand}
  waiting: [b1]

# TestAssignFlavors in flavorassigner/flavorassigner_test.go, at 003722419b984db84107b513905656c4be81631c. It gives
# usage as a sum, which is one running workload here. Cases that preempt are left out, since a stub answers them there.

- what: A pod's toleration opens a tainted flavor.
  flavors:
    tainted: &tainted {nodeTaints: &taints [{key: instance, value: spot, effect: NoSchedule}]}
  queues: {main: {quota: [{tainted: {cpu: 4}}]}}
  running: []
  pending:
  - name: in
    queue: main
    requests: {cpu: 1}
    tolerations: &tolerations [{key: instance, operator: Equal, value: spot, effect: NoSchedule}]
  admitted: {in: {cpu: tainted}}
  waiting: []

- what: A flavor's own toleration serves a pod that has none.
  flavors:
    taint-and-toleration: {nodeTaints: *taints, tolerations: *tolerations}
  queues: {main: {quota: [{taint-and-toleration: {cpu: 4}}]}}
  running: []
  pending: [{name: in, queue: main, requests: {cpu: 1}}]
  admitted: {in: {cpu: taint-and-toleration}}
  waiting: []

- what: Each resource group picks its own flavor.
  flavors:
    one: &one {nodeLabels: {type: one}}
    two: &two {nodeLabels: {type: two}}
    b-one: {nodeLabels: {b_type: one}}
    b-two: {nodeLabels: {b_type: two}}
  queues:
    main: {quota: [{one: {cpu: 2}, two: {cpu: 4}}, {b-one: {memory: 1Gi}, b-two: {memory: 5Gi}}]}
  running: []
  pending: [{name: in, queue: main, requests: {cpu: 3, memory: 10Mi}}]
  admitted: {in: {cpu: two, memory: b-one}}
  waiting: []

- what: The resources of one group are not split between flavors.
  flavors: &typed {one: *one, two: *two}
  queues: {main: {quota: [{one: {cpu: 2, memory: 1Gi}, two: {cpu: 4, memory: 5Mi}}]}}
  running: []
  pending: [{name: in, queue: main, requests: {cpu: 3, memory: 10Mi}}]
  admitted: {}
  waiting: [in]

- what: A taint that is not tolerated sends a pod to the next flavor.
  flavors: {tainted: *tainted, two: *two}
  queues: {main: {quota: [{tainted: {cpu: 4}, two: {cpu: 4}}]}}
  running: []
  pending: [{name: in, queue: main, requests: {cpu: 3}}]
  admitted: {in: {cpu: two}}
  waiting: []

- what: A node selector picks a flavor by the labels that flavors set, and by no others.
  flavors: *typed
  queues: &four-each {main: {quota: [{one: {cpu: 4}, two: {cpu: 4}}]}}
  running: []
  pending:
  - name: in  # To be placed as well as admitted, it needs a node with the other two labels.
    queue: main
    requests: {cpu: 1}
    nodeSelector: {type: two, ignored1: foo}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: ignored2, operator: In, values: [bar]}]}]
  admitted: {in: {cpu: two}}
  waiting: []

- what: A required affinity that rules out every flavor leaves the pod waiting.
  flavors: *typed
  queues: *four-each
  running: []
  pending:
  - name: in
    queue: main
    requests: {cpu: 1}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: type, operator: In, values: [three]}]}]
  admitted: {}
  waiting: [in]

- what: A quota of pods stops a gang that has CPU to spare.
  queues: {main: {quota: [{default: {pods: 2, cpu: 10}}]}}
  running: []
  pending: [{name: in, queue: main, pods: 3, requests: {cpu: 1}}]
  admitted: {}
  waiting: [in]

- what: With whenCanBorrow at TryNextFlavor, the first flavor is borrowed if no other fits.
  flavors: *typed
  queues:
    main:
      cohortName: test-cohort
      quota: [{one: {pods: 10, cpu: [10, 1, null]}, two: {pods: 10, cpu: 1}}]
      flavorFungibility: &try-next {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
    secondary: &lends-one {cohortName: test-cohort, quota: [{one: {cpu: 1}}]}
  running: &two-used [{name: used, queue: main, requests: {cpu: 2}, flavors: &all-one {cpu: one, pods: one}}]
  pending: &nine [{name: in, queue: main, requests: {cpu: 9}}]
  admitted: {in: *all-one}
  waiting: []

- what: With whenCanBorrow at TryNextFlavor, a later flavor within quota beats borrowing.
  flavors: *typed
  queues:
    main:
      cohortName: test-cohort
      quota: &ten-each [{one: {pods: 10, cpu: [10, 1, null]}, two: {pods: 10, cpu: 10}}]
      flavorFungibility: *try-next
    secondary: *lends-one
  running: *two-used
  pending: *nine
  admitted: {in: {cpu: two, pods: two}}
  waiting: []

- what: By default, borrowing the first flavor beats a later one within quota.
  flavors: *typed
  queues:
    main: {cohortName: test-cohort, quota: *ten-each}
    secondary: *lends-one
  running: *two-used
  pending: *nine
  admitted: {in: *all-one}
  waiting: []

- what: A borrowing limit grants nothing beyond what the cohort has.
  flavors: {one: *one}
  queues:
    main: {cohortName: test-cohort, quota: [{one: {cpu: [0, 12, null]}}], preemption: *while-borrowing}
    secondary: {cohortName: test-cohort, quota: [{one: {cpu: 11}}]}
  running: [{name: used, queue: secondary, requests: {cpu: 10}}]
  pending: [{name: in, queue: main, requests: {cpu: 12}}]
  admitted: {}
  waiting: [in]
