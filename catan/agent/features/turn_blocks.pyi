"""Feature blocks. Its interface is native: see turn_blocks.pxd."""
