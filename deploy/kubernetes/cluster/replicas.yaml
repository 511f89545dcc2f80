apiVersion: apps/v1
kind: Deployment
metadata:
  name: muster
spec:
  selector:
    matchLabels: &labels {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: muster
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - {name: MUSTER_ADVERTISE, value: "http://$(POD_IP):8080"}
            - name: MUSTER_DATA
              valueFrom:
                secretKeyRef: {name: muster-database, key: url}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: muster-database, key: password, optional: true}
          lifecycle:
            preStop:
              sleep: {seconds: 5} # Until the gateways have dropped its address.
---
# No address of its own: its name gives that of every ready replica.
apiVersion: v1
kind: Service
metadata:
  name: muster-replicas
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: muster
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: muster
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: muster}
  minReplicas: 2
  maxReplicas: 10
  # Of the requests. Each leaves a replica room for the worlds of one that is lost.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
    - type: Resource
      resource:
        name: memory
        target: {type: Utilization, averageUtilization: 35}
  behavior:
    # A replica that goes hands its worlds over, and their subscribers must connect again.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
