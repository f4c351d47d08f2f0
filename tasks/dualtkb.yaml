# Dual learning between sentences (A) and paths (B), after the DualTKB paper.
# A prefix says only what is to be written, as the choice of decoder does in the paper.
tasks:
  # SUP, on the weak pairs.
  path-to-text: # BA
    job: generate
    examples: triples-to-text
    loss: sup
    lang: en
    prefix: &text "Generate in English:"
    metrics: &overlap [bleu2, bleu3, rouge_l]
  text-to-path: # AB
    job: parse
    examples: text-to-triples
    loss: sup
    lang: en
    prefix: &path "Extract triples:"
    metrics: [strict, ged]

  # REC, on every sentence and every path.
  text-to-text: # AA
    job: generate
    examples: texts
    objective: masked-tokens
    loss: rec
    lang: en
    prefix: *text
    metrics: *overlap
  path-to-path: # BB; scored on masked paths, as in the paper
    job: parse
    examples: graphs
    objective: masked-nodes
    loss: rec
    lang: en
    prefix: *path
    metrics: [generative_truth]
  # Writes the missing node alone. It can join any mixture: --set add_tasks=complete-path
  complete-path:
    job: complete
    examples: missing-nodes
    loss: rec
    neighbours: 10
    lang: en
    prefix: "Complete:"
    metrics: [conventional]

  # BT, on every sentence and every path.
  text-path-text: # ABA
    job: generate
    examples: texts
    objective: back-translation
    loss: bt
    burst: 32
    lang: en
    via: *path
    prefix: *text
    metrics: *overlap
  path-text-path: # BAB
    job: parse
    examples: graphs
    objective: back-translation
    loss: bt
    burst: 32
    lang: en
    via: *text
    prefix: *path

mixtures:
  dualtkb:
    about: Dual learning between a graph and a text that need not be paired, with completion
    tasks:
      - path-to-text
      - text-to-path
      - text-to-text
      - path-to-path
      - complete-path
      - text-path-text
      - path-text-path
    languages: [en]
    both_directions: true
    judges: [complete-path, path-to-text]
    # As in the paper, the losses weigh alike however large their data.
    weights:
      path-to-text: 1
      text-to-path: 1
      text-to-text: 1
      path-to-path: 1
      complete-path: 1
      text-path-text: 1
      path-text-path: 1
  dualtkb-paper:
    about: The DualTKB paper's own six tasks, which are `dualtkb` without `complete-path`
    tasks: [path-to-text, text-to-path, text-to-text, path-to-path, text-path-text, path-text-path]
    languages: [en]
    both_directions: true
    judges: [path-to-path, path-to-text]
    weights:
      path-to-text: 1
      text-to-path: 1
      text-to-text: 1
      path-to-path: 1
      text-path-text: 1
      path-text-path: 1
