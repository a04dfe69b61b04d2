"""Results from a tree. Its interface is native: see readout.pxd."""
