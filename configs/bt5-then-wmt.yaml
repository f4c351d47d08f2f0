# The paper's BT5→WMT: the run of bt5.yaml, continued on news translation for 100,000 steps.
#   t5bridge pretrain --config bt5-then-wmt --out runs/bt5-then-wmt
mixture: wmt
data: [wmt-news]
base: runs/bt5
budget: {steps: 100000}
learning: {batch_tokens: 4096, warmup_steps: 1000, rate: 0.002, new_row_boost: 1, dropout: 0.1}
