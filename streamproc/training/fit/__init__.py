"""Trains the network and writes it as a model folder."""
