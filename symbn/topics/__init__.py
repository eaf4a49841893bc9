"""One folder for each topic of a course. `asking.topics` lists them."""
