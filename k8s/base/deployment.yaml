apiVersion: apps/v1
kind: Deployment
metadata:
  name: umpire
spec:
  # No replicas: each apply would undo the autoscaler's choice.
  selector:
    matchLabels:
      app.kubernetes.io/name: umpire
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: umpire
    spec:
      automountServiceAccountToken: false
      # The Service's own variables would start with UMPIRE_, like the settings.
      enableServiceLinks: false
      # The preStop sleep, then 25 seconds to finish the requests in hand.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: umpire
      containers:
        - name: umpire
          image: umpire:0.1.0
          envFrom:
            - configMapRef:
                name: umpire
          env:
            - name: UMPIRE_LISTEN
              value: 0.0.0.0:8080
            - name: UMPIRE_METRICS_LISTEN
              value: 0.0.0.0:9090
            - name: UMPIRE_SIGNING_KEY_FILE
              value: /keys/signing-key.json
            - name: UMPIRE_VERIFY_KEYS_FILE
              value: /keys/verify-keys.json
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: umpire
                  key: redis-password
            - name: UMPIRE_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@umpire-redis:6379
            - name: UMPIRE_API_KEYS
              valueFrom:
                secretKeyRef:
                  name: umpire
                  key: api-keys
          ports:
            - name: http
              containerPort: 8080
            - name: metrics
              containerPort: 9090
          readinessProbe:
            httpGet:
              path: /health/ready
              port: http
            periodSeconds: 5
            timeoutSeconds: 3
          # Patient, since restarting a busy pod moves its load to the others.
          livenessProbe:
            httpGet:
              path: /health/live
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # SIGTERM closes the port at once, so first let every proxy learn that the pod is going.
            preStop:
              sleep:
                seconds: 15
          resources:
            requests:
              cpu: 500m
              memory: 256Mi
            limits:
              memory: 768Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: keys
              mountPath: /keys
              readOnly: true
      volumes:
        - name: keys
          secret:
            secretName: umpire-keys
            defaultMode: 0440
