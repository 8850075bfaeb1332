"""The plot of latency against load, as SVG."""

import math
from collections.abc import Mapping

_WIDTH, _HEIGHT = 720, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 520, 24, 324
_COLOURS = ("#0b62a4", "#b3541e")
_LINES = {"p99_ms": ("99th percentile", "6 4"), "median_ms": ("median", "none")}


def latency_against_load(curves: Mapping[str, Mapping[int, Mapping[str, float]]]) -> str:
    """`curves` holds, for each contender and rate, the keys of `_LINES`."""
    values = [point[key] for curve in curves.values() for point in curve.values() for key in _LINES]
    values = [value for value in values if value > 0]
    low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
    fastest = max(rate for curve in curves.values() for rate in curve)
    step = next(s * 10**power for power in range(9) for s in (1, 2, 5) if fastest / (s * 10**power) <= 7)
    last = math.ceil(fastest / step) * step

    def x(rate: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * rate / last, 1)

    def y(ms: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (math.log10(ms) - low) / (high - low), 1)

    parts = [f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>']
    for ms in [m * 10.0**power for power in range(low, high) for m in (1, 2, 5)] + [10.0**high]:
        parts += [
            f'<path d="M{_LEFT} {y(ms)}H{_RIGHT}" stroke="#ddd"/>',
            _text(_LEFT - 8, y(ms) + 4, f"{ms:g}", "end"),
        ]
    parts += [_text(x(rate), _BOTTOM + 20, f"{rate:,}", "middle") for rate in range(0, last + 1, step)]
    parts.append(_text((_LEFT + _RIGHT) / 2, _BOTTOM + 44, "moves a second", "middle"))
    parts.append(
        f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 18, "milliseconds", "middle")}</g>'
    )

    legend = _TOP
    for colour, (name, curve) in zip(_COLOURS, curves.items(), strict=True):
        for key, (label, dashes) in _LINES.items():
            points = [(x(rate), y(point[key])) for rate, point in curve.items() if point[key] > 0]
            pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            parts.append(f'<polyline points="{" ".join(f"{a},{b}" for a, b in points)}" {pen}/>')
            parts += [f'<circle cx="{a}" cy="{b}" r="3" fill="{colour}"/>' for a, b in points]
            legend += 22
            parts.append(f'<path d="M{_RIGHT + 10} {legend - 4}h20" {pen}/>')
            parts.append(_text(_RIGHT + 36, legend, f"{name}, {label}", "start"))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img"'
        ' font-family="sans-serif" font-size="12"><title>The latency of a move against load</title>'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'
