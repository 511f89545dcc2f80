# What the single node and the replicas share.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [metrics.yaml]
patches:
  - target: {kind: Deployment|StatefulSet, name: muster}
    path: pod.yaml
