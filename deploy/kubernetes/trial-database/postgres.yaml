apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: muster-postgres
spec:
  serviceName: muster-postgres
  selector:
    matchLabels: &labels {app.kubernetes.io/name: muster, app.kubernetes.io/component: database}
  template:
    metadata:
      labels: *labels
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: postgres
          image: postgres:15-bookworm
          env:
            - {name: POSTGRES_USER, value: muster}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: muster-database, key: password}
            # PostgreSQL must own its folder, and a volume's top belongs to root.
            - {name: PGDATA, value: /var/lib/postgresql/data/muster}
          ports:
            - {name: postgres, containerPort: 5432}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=muster]
            periodSeconds: 2
            timeoutSeconds: 4
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: muster-postgres
spec:
  selector: {app.kubernetes.io/name: muster, app.kubernetes.io/component: database}
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: muster-postgres
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: muster, app.kubernetes.io/component: database}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
