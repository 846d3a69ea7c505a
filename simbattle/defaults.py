"""Defaults that both an option's declaration and a layer below it need."""

MARGIN = 0.1
MATCHES = 200
SCHEDULER_TIMEOUT = 30.0
