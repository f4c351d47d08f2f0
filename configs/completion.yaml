# A link ranker and t5-small, for the completion of ConceptNet or, with --data, of your own graph.
#   t5bridge finetune --config completion --out runs/completion
# The ranker does most of the work, so T5's training is short.
mixture: complete-path
data: [conceptnet]
budget: {examples: 6000}
tasks:
  complete-path: {least_degree: 4}
learning: {share_sources: true, renaming: 0, batch_tokens: 192}
dev: {every: 6000, entries: 150}
