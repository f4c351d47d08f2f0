# The paper's GRU-GRU, in full: 40 epochs, with half of the pairs supervised.
#   t5bridge finetune --config dualtkb-gru-gru --seed 0 --out runs/gru-gru-0    (and seeds 1 to 3)
# 32 examples under each of the losses come to about 2,048 target tokens.
# The paper also tries a rate of 0.001.
mixture: dualtkb
data: [conceptnet, omcs]
network: {kind: gru-gru, width: 100, layers: 1, teacher_forcing: 0.2}
budget: {epochs: 40}
dual: {supervision: 0.5}
tasks:
  complete-path: {neighbours: 0}
learning: {rate: 0.005, schedule: constant, relative_rate: false, batch_tokens: 2048}
decoding: {known_wording: false, known_facts: false, faithful: false} # the network alone is judged
dev: {task: path-to-path, entries: 1200, every: 1000000}
hardware: {precision: fp32} # the products are too small to gain from bf16
ranker: {enabled: false} # the network alone is judged
