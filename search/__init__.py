"""Tree search for games of one or two seats, with chance and hidden information.

This folder holds the contracts (game, encoder, evaluator) and the search's public face (mcts,
settings, players). It imports only its own subpackages, and never torch.
"""
