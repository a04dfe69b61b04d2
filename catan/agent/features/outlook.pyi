"""Analysis of the pieces. Its interface is native: see outlook.pxd."""
