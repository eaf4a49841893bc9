"""Models over time: forward, backward and Viterbi tables, and the long run."""
