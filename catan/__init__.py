"""Two-player Catan: rules, the nexus agent, game review, and views of them."""
