apiVersion: batch/v1
kind: Job
metadata:
  name: pretrain
  labels: {kueue.x-k8s.io/queue-name: vision, kueue.x-k8s.io/max-exec-time-seconds: "86400"}
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: example.com/pretrain, resources: {limits: {nvidia.com/gpu: 8}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
  labels: {kueue.x-k8s.io/queue-name: vision}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: example.com/sweep, resources: {limits: {nvidia.com/gpu: 2}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: evaluate
  labels: {kueue.x-k8s.io/queue-name: vision, kueue.x-k8s.io/max-exec-time-seconds: "1800"}
spec:
  parallelism: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: example.com/evaluate, resources: {limits: {nvidia.com/gpu: 2}}}]
