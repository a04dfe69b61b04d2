"""The rules. Its interface is native: see core.pxd."""
