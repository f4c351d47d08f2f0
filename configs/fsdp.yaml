# For a model that outgrows one device: weights, gradients and optimiser state are sharded.
#   torchrun --nproc-per-node 4 -m t5bridge finetune --config fsdp --out runs/fsdp
mixture: bilingual+wpc
data: [webnlg]
base: google/mt5-xl
budget: {epochs: 3}
learning: {batch_tokens: 8192, warmup_steps: 100, rate: 0.002, dropout: 0.1}
hardware: {fsdp: true, gradient_checkpointing: true, accumulation: 2, checkpoint_minutes: 20}
