- op: add
  path: /spec/strategy
  value: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
# DRAIN_SECONDS, and then up to a minute for the work in hand.
- op: add
  path: /spec/template/spec/terminationGracePeriodSeconds
  value: 75
- op: add
  path: /spec/template/metadata/annotations
  value: { prometheus.io/scrape: 'true', prometheus.io/port: '9090' }
- op: add
  path: /spec/template/spec/containers/0/startupProbe
  value: { httpGet: { path: /healthz, port: ops }, periodSeconds: 2, failureThreshold: 60 }
- op: add
  path: /spec/template/spec/containers/0/livenessProbe
  value: { httpGet: { path: /healthz, port: ops }, periodSeconds: 10, timeoutSeconds: 5 }
- op: add
  path: /spec/template/spec/containers/0/readinessProbe
  value: { httpGet: { path: /readyz, port: ops }, periodSeconds: 3, timeoutSeconds: 3 }
