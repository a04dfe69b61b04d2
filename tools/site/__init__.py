"""Builds the board as a static site: `make site`. See docs/site.md."""
