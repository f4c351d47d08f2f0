#!/usr/bin/env bash
# Continue a model on English-Russian news. Arguments go to `t5bridge pretrain`; without --data,
# the corpus is WMT-News. The result is a --base for `t5bridge finetune`.
set -euo pipefail

data=(--data wmt-news)
for argument in "$@"; do
  case "$argument" in --data | --data=*) data=() ;; esac
done

# The environment that `make install` sets up, if none is active.
PATH="$PATH:$(dirname "$0")/../.venv/bin"
exec t5bridge pretrain --wmt ${data[@]+"${data[@]}"} "$@"
