"""Users' own bots: naming them, starting them, asking them for shots, and stopping them."""
