# Makes the ready-made English model again. It downloads open data, has Flan-T5 write texts for
# made-up graphs, and trains a low-rank adapter: about 4 hours of one AVX2 core.
#   t5bridge finetune --config english --out runs/english
mixture: english
base: google/flan-t5-base
data: [open-english]
budget: {examples: 118000}
learning:
  adapter_rank: 16
  share_sources: true
  batch_tokens: 320
  warmup_steps: 30
  new_row_boost: 3
  renaming: 0.2
  denials: 0.12
dev: {entries: 100, every: 1000000}
decoding: {order: given, known_facts: false, known_wording: false, min_confidence: 0.5}
