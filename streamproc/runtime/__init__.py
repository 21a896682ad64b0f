"""The runtimes, which feed the stage functions and keep their state."""
