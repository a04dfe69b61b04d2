"""Move features. Its interface is native: see options.pxd."""
