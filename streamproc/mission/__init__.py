"""The mission stage: events, their links, and the state that they add up to."""
