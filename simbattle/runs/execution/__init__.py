"""Who plays the games: this process, worker processes or a cluster."""
