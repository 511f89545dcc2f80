# Kustomize reads no file outside a base's own folder, so nginx.conf is a base. Its users add an upstream.conf.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: muster-gateway
    files: [nginx.conf]
