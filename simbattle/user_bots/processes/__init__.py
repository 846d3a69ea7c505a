"""Bots in processes of their own: starting, timing and stopping them, and what is said to them."""
