"""Weights, Gibbs draws and samples by hand, each with its working. They share `case`."""
