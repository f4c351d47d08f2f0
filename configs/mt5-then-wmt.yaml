# The paper's mT5→WMT: the public model, continued on news translation for 100,000 steps.
#   t5bridge pretrain --config mt5-then-wmt --out runs/mt5-then-wmt
mixture: wmt
data: [wmt-news]
base: google/mt5-base
budget: {steps: 100000}
learning: {batch_tokens: 4096, warmup_steps: 1000, rate: 0.002, dropout: 0.1}
