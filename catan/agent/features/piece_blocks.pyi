"""Feature blocks. Its interface is native: see piece_blocks.pxd."""
