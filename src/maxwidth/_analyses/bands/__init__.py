"""`risk_bands`: a few bands of one measurement, each with its risk."""
