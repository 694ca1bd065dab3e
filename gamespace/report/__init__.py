"""Turns results into text, pictures, web pages and files for other programs.

`layers` says what can be drawn over a map. `text`, `picture`, `web` and `export` each make one kind
of output. The modules beside them hold what several of those share.
"""
