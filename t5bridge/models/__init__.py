"""Networks, their vocabulary, and the run folder that holds them."""
