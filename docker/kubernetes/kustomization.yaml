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
  - { name: miradock, newName: registry.example.com/miradock, newTag: 0.2.0 }
  - { name: miradock-playtests, newName: registry.example.com/miradock-playtests, newTag: 0.2.0 }

configMapGenerator:
  - name: settings
    literals:
      - PUBLIC_URL=https://games.example.com
      - GAMES_DOMAIN=example-games.net
      # Narrow this to your ingress controller's addresses, and add those of any proxy before it.
      - TRUST_PROXY=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
      - DRAIN_SECONDS=10
      # To keep pages, files and images in S3. Its keys go in the secret `stores`.
      # - S3_BUCKET=games
      # - S3_ENDPOINT=https://s3.example.com

patches:
  - path: every-pod.patch.yaml
    target: { kind: Deployment|Job }
  - path: every-deployment.patch.yaml
    target: { kind: Deployment }
