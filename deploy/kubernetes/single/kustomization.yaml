# One server with a volume. It needs the secret muster-tokens; see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [server.yaml]
components: [../server, ../restricted]
