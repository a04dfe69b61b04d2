"""What may happen next, as Moves. Its interface is native: see listing.pxd."""
