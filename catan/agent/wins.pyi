"""Certain wins within the turn. Its interface is native: see wins.pxd."""
