"""Files: loading and saving models, one module for each format."""
