# With this, give the other workers `--stages mission`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: streamproc-frames
spec:
  replicas: 1
  # A rolling update would wait for the GPU that the old pod still holds.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: streamproc-frames}
  template:
    metadata:
      labels: {app: streamproc-frames}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9102"}
    spec:
      automountServiceAccountToken: false
      # Service links would set STREAMPROC_* variables.
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: worker
          image: streamproc-gpu:0.3.0
          args: [worker, --stages, "dialogue,frames", --device, cuda, --metrics-host, 0.0.0.0, --metrics-port, "9102"]
          envFrom:
            - secretRef: {name: streamproc}
          ports:
            - {name: http, containerPort: 9102}
          startupProbe: {tcpSocket: {port: http}, periodSeconds: 2, failureThreshold: 90}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5}
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {memory: 6Gi, nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
