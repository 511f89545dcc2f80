# Its name gives Prometheus the address of every server, ready or not.
apiVersion: v1
kind: Service
metadata:
  name: muster-metrics
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: muster, app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 8080, targetPort: http}
