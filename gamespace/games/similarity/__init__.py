"""Which places of one board should stand for those of another, so that the two play alike.

A mapping p gives a place of B for each of A's n places. Its cost is the sum over r of
sqrt(sum over c of (A[r][c] - B[p[r]][p[c]])^2), and its score is the cost over n.
"""
