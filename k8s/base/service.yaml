# Without the metrics port, so that exposing this Service cannot expose them.
apiVersion: v1
kind: Service
metadata:
  name: umpire
spec:
  selector:
    app.kubernetes.io/name: umpire
  ports:
    - name: http
      port: 80
      targetPort: http
