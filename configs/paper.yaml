# The four categories of table in the TIES paper.
#   python train.py --config configs/paper.yaml
# For the other graph layers, add: --set model.graph=gravnet --set run_dir=runs/gravnet (or dense).
# Under 5 minutes on two CPU cores. Perfect matching is over 95% in each category; see docs/benchmarks.md.
run_dir: runs/paper

generator:
  styles: {paper1: 1, paper2: 1, paper3: 2, paper4: 2}
  word_boxes: tight

data:
  augment: false

model:
  width: 48
  pair_width: 12

training:
  max_steps: 1000
  batch_words: 700
  learning_rate: 0.005
