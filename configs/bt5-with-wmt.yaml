# The paper's BT5+WMT, its best setup: as bt5.yaml, but jointly with news translation.
#   t5bridge pretrain --config bt5-with-wmt --out runs/bt5-with-wmt
mixture: wmt+wiki
data: [wikipedia, wmt-news]
wikipedia_articles: 7000000
scratch: {pieces: 32000, width: 768, feed_forward: 2048, layers: 12, heads: 12}
budget: {steps: 800000}
learning: {batch_tokens: 65536, warmup_steps: 10000, new_row_boost: 1}
dev: {every: 5000000}
hardware: {accumulation: 4, checkpoint_minutes: 30}
