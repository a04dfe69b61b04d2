"""The feature block on coming purchases. Its interface is native: see budget.pxd."""
