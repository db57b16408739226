# The shipped structure model's recipe: an earlier model, trained on with the generator and public tables.
#   python train.py --config configs/release.yaml
# docs/models/structure.md says what goes in data/ and runs/structure-start.
run_dir: runs/release
init_from: runs/structure-start
seed: 8

data:
  train:
    - synthetic: 0.67
    - {source: data/fintabnet, weight: 0.12, level_conventions: true}
    - {source: data/unlv, weight: 0.11, level_conventions: true}
    - {source: data/tucd, weight: 0.02, level_conventions: true}
    - {source: data/pages/ctdar, weight: 0.04, level_conventions: true}
    - {source: data/pages/pod, weight: 0.04, level_conventions: true}
  validation: [synthetic]

generator:
  corpus: [data/corpus]
  corpus_share: 0.4

model:
  width: 96
  pair_width: 24
  stages: 3

training:
  max_steps: 15000
  max_minutes: 98
  learning_rate: 0.0014
  decay_share: 0.9
  max_words: 192
  batch_words: 1200
  validation_steps: 100000  # past the end, so that the last weights are kept
  loss_weights: {draft_cell: 1, draft_row: 0.5, draft_column: 0.5}  # so that more tables need only one stage
  damp_outliers: true
  threads: 1
  loaders: 1
