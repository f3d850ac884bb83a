apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: umpire-redis
spec:
  # A failover to a replica that lags would let a turn be rolled again.
  replicas: 1
  serviceName: umpire-redis
  selector:
    matchLabels:
      app.kubernetes.io/name: umpire-redis
  template:
    metadata:
      labels:
        app.kubernetes.io/name: umpire-redis
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: redis
          image: redis:7.2-alpine
          command: [redis-server]
          # deploy/redis.conf has the same settings, with their reasons.
          args: [
            --dir, /data,
            --maxmemory-policy, noeviction,
            --appendonly, "yes",
            --appendfsync, always,
            --save, "",
            --maxmemory, 384mb,
            --requirepass, $(REDISCLI_AUTH),
          ]
          env:
            # redis-cli reads the password from this name.
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef:
                  name: umpire
                  key: redis-password
          ports:
            - name: redis
              containerPort: 6379
          readinessProbe:
            exec:
              command: [redis-cli, -e, ping]
            periodSeconds: 5
            timeoutSeconds: 3
          # Not a ping, which fails for as long as the log is loading.
          livenessProbe:
            tcpSocket:
              port: redis
            periodSeconds: 10
            failureThreshold: 6
          resources:
            requests:
              cpu: 100m
              memory: 1Gi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 4Gi
---
apiVersion: v1
kind: Service
metadata:
  name: umpire-redis
spec:
  selector:
    app.kubernetes.io/name: umpire-redis
  ports:
    - name: redis
      port: 6379
      targetPort: redis
