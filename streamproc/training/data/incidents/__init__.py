"""Incident files: radio traffic with the true situation after each transmission."""
