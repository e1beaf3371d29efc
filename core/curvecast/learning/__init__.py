"""Learning a model from finished cases: shape, appearance and calibration."""
