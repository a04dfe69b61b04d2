"""The search graph. Its interface is native: see tree.pxd."""
