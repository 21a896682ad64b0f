"""Reads, checks and varies what the model learns from."""
