apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: umpire
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: umpire
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: 8080
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: umpire-redis
      ports:
        - port: 6379
    # To any address, since clusters differ in where their DNS runs.
    - ports:
        - port: 53
          protocol: UDP
        - port: 53
          protocol: TCP
---
# Redis holds the matches' secret links. Only Umpire may call it, and it may call nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: umpire-redis
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: umpire-redis
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: umpire
      ports:
        - port: 6379
