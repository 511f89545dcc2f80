apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: muster
spec:
  replicas: 1 # A second would be another server, with worlds of its own.
  serviceName: muster
  selector:
    matchLabels: &labels {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: muster
          volumeMounts:
            - {name: data, mountPath: /data}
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
  name: muster
spec:
  selector: {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 8080, targetPort: http}
