apiVersion: apps/v1
kind: Deployment
metadata:
  name: muster
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 65 # Time to checkpoint every world.
      securityContext:
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: muster
          image: muster
          args: [serve]
          env:
            - {name: MUSTER_TOKEN_FILE, value: /run/secrets/muster/token}
            - {name: MUSTER_METRICS_TOKEN_FILE, value: /run/secrets/muster/metrics-token}
            - {name: MUSTER_LOG_FORMAT, value: json}
          ports:
            - {name: http, containerPort: 8080}
          # The server takes its number of threads and its memory budget from the limits.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          volumeMounts:
            - {name: tokens, mountPath: /run/secrets/muster, readOnly: true}
      volumes:
        - name: tokens
          secret:
            secretName: muster-tokens
            defaultMode: 0440
            items:
              - {key: token, path: token}
              - {key: metrics-token, path: metrics-token}
