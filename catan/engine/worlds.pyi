"""One observer's odds of the hands. Its interface is native: see worlds.pxd."""
