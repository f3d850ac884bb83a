# Needs the Secrets `umpire` and `umpire-keys`, which docs/deployment.md makes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - ingress.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
  - redis.yaml
# Its name has a hash, so a changed setting restarts the pods.
configMapGenerator:
  - name: umpire
    literals:
      # Memory under load grows with the workers, which default to the node's cores.
      - UMPIRE_WORKERS=2
