# The shipped table finder's recipe: generated pages mixed with public ones, which go under data/.
#   python train.py --config configs/pages-release.yaml
# Under an hour on two CPU cores. docs/models/pages.md names the data and has the scores.
task: pages
run_dir: runs/pages-release

data:
  train:
    - synthetic: 0.5
    - data/pages/ctdar: 0.12
    - data/pages/pod: 0.08
    - data/pages/unlv: 0.06
    - data/pages/business: 0.07
    - data/pages/everyday: 0.1
    - data/fintabnet: 0.04
    - data/unlv: 0.015
    - data/tucd: 0.015
  validation: [synthetic]
  generated_pages: 12000

generator:
  corpus: [data/corpus]

training:
  max_steps: 8000
  batch_words: 2500
  max_words: 400
  weight_decay: 0.05
  validation_steps: 2000
