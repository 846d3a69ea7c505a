"""Results in words: headlines, captions, moves and the commands that replay them."""
