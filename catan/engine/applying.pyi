"""Checking and making a Move. Its interface is native: see applying.pxd."""
