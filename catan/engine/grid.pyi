"""Bitboard tables. Its interface is native: see grid.pxd."""
