"""Skachkova and Kruijff-Korbayová (IWCS 2021): frames for given targets in team dialogue."""
