"""Threads on one tree. Its interface is native: see parallel.pxd."""
