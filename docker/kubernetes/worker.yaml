apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: { app: worker }
  template:
    metadata:
      labels: { app: worker }
    spec:
      containers:
        - name: worker
          image: miradock
          args: [worker]
          ports:
            - { name: ops, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: settings }
            - secretRef: { name: stores }
            - secretRef: { name: services, optional: true }
          resources:
            requests: { cpu: 250m, memory: 384Mi }
            limits: { memory: 1536Mi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: worker }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  minReplicas: 1
  maxReplicas: 3
  metrics:
    - type: External
      external:
        metric:
          name: miradock_queue_depth
          selector:
            matchLabels: { queue: images }
        target: { type: AverageValue, averageValue: '4' }
