# A pod that wants a whole node.
apiVersion: v1
kind: Pod
metadata: {name: train}
spec:
  containers: [{name: main, image: example.com/train, resources: {requests: {cpu: "8"}}}]
