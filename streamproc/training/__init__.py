"""Corpus readers, training, export and scoring."""
