"""The odds of unseen development cards. Its interface is native: see ages.pxd."""
