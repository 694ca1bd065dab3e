"""GeoTicTacToe by a plain alpha-beta search, and the corpus's boards as tables of times."""

import csv
import json
import math

from gamespace.report.text.walks import matrix_csv

CELLS, STARTS = list("abcdefghi"), ["x", "o"]
BOARDS = ["board1_spacing2", "board1_spacing4", "cross"]
_LINES = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
_WINS = [any(marks & line == line for line in _LINES) for marks in range(512)]


def plain_value(times, sync_time, speed_factor, o_times=None):
    """X's value. `times` is between the nine cells, X's start and O's start, in that order."""
    walks = times, [[time * speed_factor for time in row] for row in o_times or times]

    def arrive(marks, runners, players):
        marks, runners = list(marks), list(runners)
        for player in players:
            due, place, _ = runners[player]
            if not (marks[0] | marks[1]) >> place & 1:
                marks[player] |= 1 << place
                due += sync_time
            runners[player] = due, place, False
        return marks, runners

    def search(marks, runners, alpha, beta):
        """A runner is when they are next due, at which place, and whether they are on the way."""
        taken = marks[0] | marks[1]
        if _WINS[marks[0]] or _WINS[marks[1]] or taken == 511:
            return (_WINS[marks[0]] - _WINS[marks[1]]) * (10 - taken.bit_count())
        now = min(runners[0][0], runners[1][0]) + 1e-9
        arriving = [p for p in (0, 1) if runners[p][0] <= now and runners[p][2]]
        if len(arriving) == 2 and runners[0][1] == runners[1][1]:
            return sum(search(*arrive(marks, runners, o), -10, 10) for o in ([0, 1], [1, 0])) / 2
        if arriving:
            return search(*arrive(marks, runners, arriving), alpha, beta)
        player = 0 if runners[0][0] <= now else 1
        due, place, _ = runners[player]
        for cell in range(9):
            if not taken >> cell & 1:
                after = list(runners)
                after[player] = due + walks[player][place][cell], cell, True
                value = search(marks, after, alpha, beta)
                alpha, beta = (alpha, min(beta, value)) if player else (max(alpha, value), beta)
                if alpha >= beta:
                    break
        return beta if player else alpha

    return search([0, 0], [(0, 9, False), (0, 10, False)], -10, 10)


def straight_times(points):
    return [[math.dist(start, goal) for goal in points] for start in points]


def write_table(path, times, places=(*CELLS, *STARTS)):
    path.write_text(matrix_csv(places, times), encoding="utf-8")
    return path


def corpus_times(corpus, name):
    board = json.loads((corpus / "games" / "geotictactoe_boards.json").read_text())[name]
    return straight_times([*board["cells_1_to_9"], board["start_x"], board["start_o"]])


def corpus_rows(corpus, name):
    return list(csv.reader((corpus / "games" / f"geotictactoe_{name}.csv").read_text().split()))
