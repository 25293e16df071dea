# Loses each node in turn, in eight shards. Each pod's log has its shard's scenarios.
# The claim "dump" must hold cluster.json, so that every shard sees the same cluster.
apiVersion: batch/v1
kind: Job
metadata: {name: berth-sweep}
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  # Exit status 1 means that some loss strands pods: an answer, which a retry would only repeat.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: sweep
          image: example.com/berth:0.1.0
          args: [sweep, --by=kubernetes.io/hostname, --shard=$(SHARD)/8, -f, /dump/cluster.json, -o, json, --threads=4]
          env:
            - name: SHARD
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}
          resources:
            requests: {cpu: "4", memory: 2Gi}
          volumeMounts:
            - {name: dump, mountPath: /dump, readOnly: true}
      volumes:
        - name: dump
          persistentVolumeClaim: {claimName: dump, readOnly: true}
