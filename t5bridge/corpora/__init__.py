"""Readers and writers of corpora and of users' files."""
