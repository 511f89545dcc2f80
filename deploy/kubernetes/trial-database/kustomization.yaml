# One PostgreSQL with no standby and no backup, to try a cluster with. Its password is that of the secret muster-database.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [postgres.yaml]
components: [../restricted]
