"""Logs and the debrief, made from a mission's turns and events."""
