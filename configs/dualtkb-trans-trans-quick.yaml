# The paper's Trans-Trans, for about eight minutes of one core.
#   t5bridge finetune --config dualtkb-trans-trans-quick --out runs/trans-trans
# Completing a path is the hard task, so it gets most examples, all masked, between well-linked nodes.
mixture: dualtkb-paper
data: [conceptnet, omcs]
network: {kind: trans-trans, width: 96, layers: 3, heads: 3, teacher_forcing: 1}
budget: {examples: 180000}
dual: {mutual: true, supervision: 0.5}
tasks:
  path-to-path: {masking: 1, least_degree: 3}
  text-path-text: {burst: 64}
  path-text-path: {burst: 64}
mixing:
  weights: {path-to-path: 8}
learning: {renaming: 0, rate: 0.004, warmup_steps: 40, relative_rate: false, batch_tokens: 1536, softmax_pieces: 768}
decoding: {known_wording: false, known_facts: false, faithful: false} # the network alone is judged
dev: {every: 1000000}
