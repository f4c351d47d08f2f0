# The paper's BERT-GRU, in full: 40 epochs, with half of the pairs supervised.
#   t5bridge finetune --config dualtkb-bert-gru --seed 0 --out runs/bert-gru-0    (and seeds 1 to 3)
# 32 examples under each of the losses come to about 2,048 target tokens.
# BERT itself learns at a twentieth of the rate.
mixture: dualtkb
data: [conceptnet, omcs]
network: {kind: bert-gru, width: 100, layers: 1, teacher_forcing: 0.2}
budget: {epochs: 40}
dual: {supervision: 0.5}
tasks:
  complete-path: {neighbours: 0}
learning: {rate: 0.001, schedule: constant, relative_rate: false, batch_tokens: 2048}
decoding: {known_wording: false, known_facts: false, faithful: false} # the network alone is judged
dev: {task: path-to-path, entries: 1200, every: 1000000}
ranker: {enabled: false} # the network alone is judged
