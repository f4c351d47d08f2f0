# The paper's GRU-GRU, for about two minutes of one core.
#   t5bridge finetune --config dualtkb-gru-gru-quick --out runs/gru-gru
# Completing a path is the hard task, so it gets most examples, all masked, between well-linked nodes.
mixture: dualtkb-paper
data: [conceptnet, omcs]
network: {kind: gru-gru, width: 100, layers: 1, teacher_forcing: 1}
budget: {examples: 100000}
dual: {mutual: true, supervision: 0.5}
tasks:
  path-to-path: {masking: 1, least_degree: 3}
  text-path-text: {burst: 64}
  path-text-path: {burst: 64}
mixing:
  weights: {path-to-path: 8}
learning: {renaming: 0, rate: 0.005, relative_rate: false, batch_tokens: 1536, softmax_pieces: 768}
decoding: {known_wording: false, known_facts: false, faithful: false} # the network alone is judged
dev: {every: 1000000}
