# Teach the shipped table finder your own kind of page, from a folder of corrected results.
#   python train.py --config configs/pages-finetune.yaml --set "data.train=[synthetic: 2, my/tables]"
# Under 5 minutes on two CPU cores. docs/training.md has the whole loop.
task: pages
run_dir: runs/pages-finetune
init_from: shipped

data:
  train: [synthetic: 2, my/tables]  # the generator keeps the model from forgetting other kinds of page
  validation_tables: 100
  generated_pages: 1000

training:
  max_steps: 300
  max_minutes: 4.5
  learning_rate: 0.0004
  warmup_steps: 20
  weight_decay: 0
  batch_words: 1500
  max_words: 400
  checkpoint_steps: 100
