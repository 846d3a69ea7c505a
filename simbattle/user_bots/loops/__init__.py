"""Asking a bot for its shots and refereeing them, with a loop for each kind of bot."""
