# Teach the shipped model a style of your own, from a folder of corrected results.
#   python train.py --config configs/finetune.yaml --set "data.train=[synthetic: 2, my/tables]"
# Under 5 minutes on two CPU cores. docs/training.md has the whole loop.
run_dir: runs/finetune
init_from: shipped

data:
  train: [synthetic: 2, my/tables]  # the generator keeps the model from forgetting other styles
  validation_tables: 100

training:
  max_steps: 300
  max_minutes: 4.5
  learning_rate: 0.0004
  warmup_steps: 20
  weight_decay: 0
  batch_words: 800
  checkpoint_steps: 100
  validation_steps: 1000  # past the end: synthetic tables cannot tell which step reads yours best
