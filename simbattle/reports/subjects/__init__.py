"""The tables and charts of one command each: claims, odds, tuning, hiding and the like."""
