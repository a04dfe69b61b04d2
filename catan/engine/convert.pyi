"""Conversions. Its interface is native: see convert.pxd."""
