apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: umpire
spec:
  tls:
    - hosts: [umpire.example.org]
      secretName: umpire-tls
  rules:
    - host: umpire.example.org
      http:
        paths:
          - path: /
            pathType: Exact
            backend: {service: {name: umpire, port: {name: http}}}
          - path: /playground
            pathType: Prefix
            backend: {service: {name: umpire, port: {name: http}}}
          - path: /docs
            pathType: Prefix
            backend: {service: {name: umpire, port: {name: http}}}
          - path: /openapi.json
            pathType: Exact
            backend: {service: {name: umpire, port: {name: http}}}
          - path: /.well-known/jwks.json
            pathType: Exact
            backend: {service: {name: umpire, port: {name: http}}}
          - path: /v1
            pathType: Prefix
            backend: {service: {name: umpire, port: {name: http}}}
          - path: /discord/interactions
            pathType: Exact
            backend: {service: {name: umpire, port: {name: http}}}
