"""Whether a game can still be won. Its interface is native: see draws.pxd."""
