"""Data frames, whose rows stay in Polars, DuckDB, Dask or Spark."""
