"""Questions that take several fits: grey zones, stability, screening and groups."""
