# Redis has none: with one pod, a budget would stop its node from being drained.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: umpire
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: umpire
