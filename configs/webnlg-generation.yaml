# The generator of the results table.
#   t5bridge finetune --config webnlg-generation --out runs/webnlg-generation
# Flan-T5 has trained on WebNLG's English training set already, so Russian gets most of the examples.
mixture: bilingual+wpc
data: [webnlg]
base: google/flan-t5-base
budget: {examples: 34000}
mixing:
  weights:
    generate-ru: 66
    generate-en: 25
    sentences-en-ru: 2
    entities-en-ru: 6
    sentences-ru-en: 0.5
    entities-ru-en: 0.5
# A low rate keeps the base's English, and the Russian rows make up for it.
# Over several passes every entry comes up anyway, so its texts may share a step.
learning: {rate: 0.0025, new_row_boost: 12, warmup_steps: 30, share_sources: true}
decoding: {beams: 12}
dev: {entries: 100, every: 34000}
hardware: {checkpoint_minutes: 10}
