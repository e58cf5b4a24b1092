apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: miradock

resources:
  - migrate.yaml
  - api.yaml
  - ingress.yaml
  - worker.yaml
  - playtests.yaml
  - playtests-network.yaml

images:
  - { name: miradock, newName: registry.example.com/miradock, newTag: 0.1.0 }
  - { name: miradock-playtests, newName: registry.example.com/miradock-playtests, newTag: 0.1.0 }

configMapGenerator:
  - name: settings
    literals:
      - PUBLIC_URL=https://games.example.com
      - TRUST_PROXY=1
      - DRAIN_SECONDS=10

patches:
  - path: every-pod.patch.yaml
    target: { kind: Deployment|Job }
  - path: every-deployment.patch.yaml
    target: { kind: Deployment }
