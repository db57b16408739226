run_dir: runs/base
seed: 0
data:
  train: [synthetic]
  validation: [synthetic]
model:
  width: 64
training:
  max_minutes: 14.5
  max_words: 128
