# The paper's Trans-Trans, in full: 40 epochs, with half of the pairs supervised.
#   t5bridge finetune --config dualtkb-trans-trans --seed 0 --out runs/trans-trans-0    (and seeds 1 to 3)
# 32 examples under each of the losses come to about 2,048 target tokens.
# The paper gives no width. The rate is the peak of its Noam schedule, (96 * 20,000) ** -0.5.
mixture: dualtkb
data: [conceptnet, omcs]
network: {kind: trans-trans, width: 96, layers: 3, heads: 3, teacher_forcing: 0.2}
budget: {epochs: 40}
dual: {supervision: 0.5}
tasks:
  complete-path: {neighbours: 0}
learning: {rate: 0.00072, schedule: noam, warmup_steps: 20000, relative_rate: false, batch_tokens: 2048}
decoding: {known_wording: false, known_facts: false, faithful: false} # the network alone is judged
dev: {task: path-to-path, entries: 1200, every: 1000000}
hardware: {precision: fp32} # the products are too small to gain from bf16
ranker: {enabled: false} # the network alone is judged
