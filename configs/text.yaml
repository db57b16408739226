# The small recogniser, from generated lines alone.
#   python train.py --config configs/text.yaml
# 30 minutes and 2 GB. docs/models/text.md has the recipe and the scores of the shipped one, which adds real lines.
task: text
run_dir: runs/text
seed: 0

data:
  train: [synthetic]
  validation: [synthetic]
  validation_tables: 60  # sheets of about 30 lines

training:
  max_minutes: 30
  batch_words: 3000  # frames; a character is about three
  learning_rate: 0.003
  warmup_steps: 100
  validation_steps: 2000
  log_steps: 100
