# Both directions from a graph and documents, with few pairs or none. --documents implies it.
#   t5bridge finetune --data graph.ttl --documents notes/ --out runs/mine
mixture: monolingual
direction: both
