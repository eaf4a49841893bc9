"""Linear Gaussian networks, and the Kalman filter."""
