"""The parser's model: one encoder pass a turn, with small heads on its word vectors."""
