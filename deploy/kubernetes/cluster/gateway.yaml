apiVersion: apps/v1
kind: Deployment
metadata:
  name: muster-gateway
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: muster, app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 30
      securityContext: {runAsUser: 101, runAsGroup: 101}
      containers:
        - name: nginx
          image: nginx:1.30
          command: [sh, /etc/gateway/start-gateway.sh]
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          # Not through to a replica: while those are away, the gateway must stay to say so.
          livenessProbe:
            tcpSocket: {port: http}
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
          lifecycle:
            preStop:
              sleep: {seconds: 5} # Until the Service has dropped its address.
          volumeMounts:
            - {name: config, mountPath: /etc/gateway, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: muster-gateway}
        - name: tmp
          emptyDir: {sizeLimit: 4Gi} # Holds large request bodies.
---
apiVersion: v1
kind: Service
metadata:
  name: muster
spec:
  selector: {app.kubernetes.io/name: muster, app.kubernetes.io/component: gateway}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: muster-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: muster, app.kubernetes.io/component: gateway}
