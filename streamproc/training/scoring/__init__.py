"""Scores a model on utterances, on FrameNet and on the situation."""
