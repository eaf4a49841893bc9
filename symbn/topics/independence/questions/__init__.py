"""Questions about independence and graphs."""
