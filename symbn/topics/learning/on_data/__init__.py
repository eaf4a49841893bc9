"""Questions that name a data file, so that what is learned can be asked, checked and marked."""
