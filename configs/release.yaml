# The shipped model's recipe: release 0.2.0's model, trained on with the generator and public tables.
#   python train.py --config configs/release.yaml
# About 36 minutes of CPU time. Adjacency F1: .999 on ICDAR 2013, .998 on FinTabNet and .935 on UNLV.
# docs/models/structure.md says what goes in data/ and runs/0.2.0.
run_dir: runs/release
init_from: runs/0.2.0
seed: 7

data:
  train:
    - synthetic: 0.66
    - {source: data/fintabnet, weight: 0.14, level_conventions: true}
    - {source: data/unlv, weight: 0.08, level_conventions: true}
    - {source: data/tucd, weight: 0.04, level_conventions: true}
    - {source: data/pages/ctdar, weight: 0.04, level_conventions: true}
    - {source: data/pages/pod, weight: 0.04, level_conventions: true}
  validation: [synthetic]

generator:
  corpus: [data/corpus]

model:
  feature_version: 2
  width: 96
  pair_width: 24
  stages: 3

training:
  max_steps: 5400
  max_minutes: 70
  learning_rate: 0.0012
  decay_share: 0.85
  max_words: 192
  batch_words: 1200
  validation_steps: 10000  # past the end, so that the last weights are kept
  threads: 1
  loaders: 1
