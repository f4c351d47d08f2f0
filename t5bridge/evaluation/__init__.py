"""Judging runs and files, and exporting submissions."""
