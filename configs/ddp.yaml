# A copy of the model on each device. A step is shared out, so batch_tokens is for all of them.
#   torchrun --nproc-per-node 4 -m t5bridge finetune --config ddp --out runs/ddp
mixture: bilingual+wpc
data: [webnlg]
base: google-t5/t5-base
budget: {epochs: 5}
learning: {batch_tokens: 4096, warmup_steps: 100, dropout: 0.1}
