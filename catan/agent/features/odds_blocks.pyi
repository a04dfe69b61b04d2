"""Feature blocks on dice and unseen cards. Its interface is native: see odds_blocks.pxd."""
