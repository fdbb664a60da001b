"""A bar chart of wall times, each workload on a scale of its own."""

from collections.abc import Mapping
from html import escape

from .contests import EXPORT_AND_JOIN
from .duckdb import NAME as DUCKDB
from .results import Result, in_order, seconds
from .timing import OURS

WIDTH, LABELS, BARS = 860, 290, 420
TOP, STEP, BAR = 52, 38, 14
OUR_COLOUR, PEER_COLOUR = "#0b6bcb", "#b4bcc6"


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def _bar(x: float, y: float, length: float, colour: str, label: str) -> str:
    box = f'<rect x="{x}" y="{y}" width="{max(length, 1):.1f}" height="{BAR}" fill="{colour}"/>'
    return box + _text(x + length + 6, y + BAR - 3, label)


def svg(results: Mapping[str, Result]) -> str:
    parts = [
        _text(12, 27, "Wall time; shorter is better", ' font-weight="bold"'),
        _bar(LABELS, 16, BAR, OUR_COLOUR, OURS),
        _bar(LABELS + 90, 16, BAR, PEER_COLOUR, f"{DUCKDB} (after an export, for databases)"),
    ]
    y = TOP
    for workload, result in in_order(results):
        timings = result.measured.timings
        if peer := timings.get(DUCKDB) or timings.get(EXPORT_AND_JOIN):
            ours = timings[OURS].wall
            scale = BARS / max(ours, peer.wall)
            parts += [
                _text(LABELS - 10, y + BAR + 4, workload.title, ' text-anchor="end"'),
                _bar(LABELS, y, ours * scale, OUR_COLOUR, f"{seconds(ours)} ({peer.wall / ours:.1f}x)"),
                _bar(LABELS, y + BAR + 1, peer.wall * scale, PEER_COLOUR, seconds(peer.wall)),
            ]
            y += STEP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 6}" width="{WIDTH}"'
            ' role="img" font-family="sans-serif" font-size="12" fill="#1c2430">',
            f"<title>Wall time of {OURS} and {DUCKDB}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
