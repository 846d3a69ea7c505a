"""Users' documents, in which marked places quote an experiment's results."""
