# Replicas behind the gateway. It needs the secrets muster-tokens and muster-database; see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [replicas.yaml, gateway.yaml, ../../gateway]
components: [../server, ../restricted]
configMapGenerator:
  - name: muster-gateway
    behavior: merge
    files: [upstream.conf, start-gateway.sh]
patches:
  - target: {kind: Deployment}
    path: spread.yaml
