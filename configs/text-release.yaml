# The shipped recogniser's recipe: an earlier recogniser, trained on with generated and real lines.
#   python train.py --config configs/text-release.yaml
# docs/models/text.md says what goes in data/ and runs/text-start.
task: text
run_dir: runs/text-release
init_from: runs/text-start
seed: 1

data:
  train:
    - synthetic: 0.85
    - data/fintabnet: 0.13
    - data/unlv: 0.02
  validation: [synthetic]
  validation_tables: 60

generator:
  corpus: [data/corpus]
  fonts: [data/fonts]

training:
  max_minutes: 105
  batch_words: 4000
  learning_rate: 0.0018
  decay_share: 0.9
  warmup_steps: 100
  validation_steps: 100000  # past the end, so that the last weights are kept
  log_steps: 200
  threads: 1
  loaders: 1
