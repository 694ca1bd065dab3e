"""The editor: a page in the browser, and the local server behind it.

The page sends `actions`, which edit the session's draft at once, and `questions`, which the
analysis worker answers when it can.
"""
