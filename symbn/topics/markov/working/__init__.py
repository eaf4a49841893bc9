"""The working for those questions, with the facts and rules that replay checks."""
