"""Feature blocks. Its interface is native: see blocks.pxd."""
