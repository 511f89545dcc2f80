# What Pod Security's "restricted" asks of every pod, and a read-only root. Each workload names its own user.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment|StatefulSet}
    patch: |
      - {op: add, path: /spec/template/spec/automountServiceAccountToken, value: false}
      # A link such as MUSTER_PORT=tcp://... would be read as a flag.
      - {op: add, path: /spec/template/spec/enableServiceLinks, value: false}
      - {op: add, path: /spec/template/spec/securityContext/runAsNonRoot, value: true}
      - {op: add, path: /spec/template/spec/securityContext/seccompProfile, value: {type: RuntimeDefault}}
      - op: add
        path: /spec/template/spec/containers/0/securityContext
        value:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
