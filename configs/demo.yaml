# What `make demo` trains: t5-small on the bundled sample, in a minute or two on two cores.
mixture: bilingual+wpc
# The sample is learned by heart, so it can take a high rate and small steps.
mixing:
  weights:
    generate-en: 20
    generate-ru: 62
    sentences-en-ru: 6
    sentences-ru-en: 6
    entities-en-ru: 4
    entities-ru-en: 2
budget: {examples: 2500}
learning: {rate: 0.01, new_row_boost: 8, batch_tokens: 256}
dev: {every: 1000000}
