"""Learning the graph: the scores, and the searches that go by them."""
