"""The dialogue stage: utterances, acts, speakers, call signs, addressees and event cues."""
