"""Compares walks with drops and jumps to those of a game's own bots, on six shooter levels.

GAMESPACE_CORPUS=... python -m scripts.arenas [LEVEL...]
"""
