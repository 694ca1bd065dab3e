"""Games in which players move at once, and time decides whose turn it is.

There are four layers: `minmax` searches any tree, `model` and `clock` make a tree of any geogame,
`tictactoe` is one such game, and `setup` holds its parameters.
"""
