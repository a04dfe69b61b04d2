"""How a seat would build on. Its interface is native: see forecast.pxd."""
