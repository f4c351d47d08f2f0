# Both languages and both directions in one t5-small. It takes about 40 minutes of one AVX2 core,
# and less with fast bf16.
#   t5bridge finetune --config webnlg-quick --out runs/quick
mixture: bilingual+wpc
direction: both
data: [webnlg]
budget: {examples: 18000}
mixing:
  weights:
    generate-ru: 40
    generate-en: 12
    parse-ru: 20
    parse-en: 16
    sentences-en-ru: 6
    entities-en-ru: 3
    sentences-ru-en: 1
    entities-ru-en: 2
dev: {entries: 100}
