"""Metrics, health and logs. None holds radio text, or a label that grows with the traffic."""
