# A good model from synthetic tables alone.
#   python train.py --config configs/base.yaml
# About 9 minutes on two CPU cores, and never over 15. Adjacency F1 on ICDAR 2013: see docs/model-card.md.
run_dir: runs/base
seed: 0

data:
  train: [synthetic]
  validation: [synthetic]

model:
  graph: dgcnn
  width: 64

training:
  max_steps: 2400
  max_minutes: 15
  max_words: 128
