"""One simulation. Its interface is native: see descent.pxd."""
