apiVersion: v1
kind: Service
metadata:
  name: umpire-metrics
  labels:
    app.kubernetes.io/name: umpire
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: umpire
  ports:
    - name: metrics
      port: 9090
      targetPort: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: umpire
spec:
  # The alerts and the dashboard select on job="umpire".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: umpire
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: 15s
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: umpire-metrics
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: umpire
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: 9090
