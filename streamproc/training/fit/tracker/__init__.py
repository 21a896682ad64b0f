"""The tracker's lessons and losses."""
