"""Sampling from a network: at random, in floats, and as exams ask it, exactly."""
