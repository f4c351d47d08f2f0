# The paper's GRU-GRU on the data of the recipe dualtkb, for about ten minutes of one core.
#   t5bridge finetune --config dualtkb-gru-cpu --out runs/dualtkb-gru
mixture: dualtkb
data: [conceptnet, omcs]
network: {kind: gru-gru, width: 100, layers: 1, teacher_forcing: 0.2}
budget: {examples: 240000}
dual: {mutual: true}
tasks:
  complete-path: {least_degree: 2, neighbours: 0}
learning: {share_sources: true, renaming: 0, rate: 0.005, relative_rate: false, batch_tokens: 640}
decoding: {known_wording: false, known_facts: false, faithful: false} # the network alone is judged
dev: {task: path-to-path, every: 80000}
hardware: {precision: fp32}
ranker: {enabled: false} # the network alone is judged
