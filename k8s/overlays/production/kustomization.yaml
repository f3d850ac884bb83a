# Change each value that is marked "Yours".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: umpire
resources:
  - namespace.yaml
  - ../../base
# With the Prometheus Operator:
# components: [../../components/monitoring]

images:
  - name: umpire
    newName: example.org/umpire # Yours
    newTag: 0.1.0

configMapGenerator:
  - name: umpire
    behavior: merge
    literals:
      - UMPIRE_RATE_LIMIT=50
      - UMPIRE_TRUSTED_PROXIES=10.0.0.0/8 # Yours: where the ingress controller's pods are

patches:
  - target: {kind: Ingress, name: umpire}
    patch: |
      - {op: add, path: /spec/ingressClassName, value: traefik} # Yours
      - {op: replace, path: /spec/rules/0/host, value: umpire.example.org} # Yours
      - {op: replace, path: /spec/tls/0/hosts/0, value: umpire.example.org} # Yours
      - op: add
        path: /metadata/annotations
        value:
          cert-manager.io/cluster-issuer: letsencrypt # Yours
          traefik.ingress.kubernetes.io/router.entrypoints: websecure
  # Only the controller may call, since any other pod could forge X-Forwarded-For.
  - target: {kind: NetworkPolicy, name: umpire}
    patch: |
      - op: add
        path: /spec/ingress/0/from
        value:
          - namespaceSelector:
              matchLabels:
                kubernetes.io/metadata.name: traefik # Yours
