# The paper's BT5: T5 from scratch on English and Russian Wikipedia, for 800,000 steps.
#   t5bridge pretrain --config bt5 --out runs/bt5
# The paper gives no size, batch or rate. These are T5's: the base size, 128 windows of 512 tokens.
mixture: wiki
data: [wikipedia]
wikipedia_articles: 7000000
scratch: {pieces: 32000, width: 768, feed_forward: 2048, layers: 12, heads: 12}
budget: {steps: 800000}
learning: {batch_tokens: 65536, warmup_steps: 10000, new_row_boost: 1}
dev: {every: 5000000}
hardware: {accumulation: 4, checkpoint_minutes: 30}
