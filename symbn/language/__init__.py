"""The one language of model files and questions: its syntax, and what its names mean."""
