"""The link ranker: which nodes a graph's own evidence speaks for. Answering needs only numpy."""
