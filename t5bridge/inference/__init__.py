"""Asking a trained run for text, triples and translations."""
