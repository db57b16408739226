# A table finder from generated pages alone.
#   python train.py --config configs/pages.yaml
# About 11 minutes of CPU time, and at most 15 by the clock. docs/models/pages.md has its scores.
task: pages
run_dir: runs/pages

data:
  train: [synthetic]
  validation: [synthetic]
  generated_pages: 4000

training:
  max_steps: 3000
  max_minutes: 15
  batch_words: 2500
  max_words: 400
  weight_decay: 0.05
  validation_steps: 1000
