"""What the net is shown of each corner. Its interface is native: see corners.pxd."""
