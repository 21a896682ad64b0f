"""The typed records that pass between the stages, and that users send and receive."""
