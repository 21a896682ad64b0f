"""The frames stage: targets, frames, negation and roles."""
