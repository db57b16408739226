# The shipped model's recipe: the generator mixed with public tables, which go under data/.
#   python train.py --config configs/release.yaml
# About an hour on two CPU cores. docs/model-card.md names the data, the runs behind the shipped file, and its scores.
run_dir: runs/release

data:
  train:
    - synthetic: 0.64
    - {source: data/fintabnet, weight: 0.19, level_conventions: true}
    - {source: data/unlv, weight: 0.1, level_conventions: true}
    - {source: data/tucd, weight: 0.07, level_conventions: true}
  validation: [synthetic]

generator:
  corpus: [data/corpus]

model:
  width: 96
  pair_width: 24
  stages: 3

training:
  max_steps: 10000
  learning_rate: 0.003
  decay_share: 0.6
  max_words: 160
  validation_steps: 4000
