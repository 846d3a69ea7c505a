"""Where games are kept: parquet files, and journals of unfinished runs."""
