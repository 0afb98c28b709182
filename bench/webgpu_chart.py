"""Draws docs/images/webgpu.svg from the table of WebGPU programs in docs/performance.md."""

import html
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
WIDTH, LEFT, TOP, ROW, BARS = 760, 370, 48, 21, 330


def speedups() -> list[tuple[str, float]]:
    page = (DOCS / "performance.md").read_text().partition("\n## WebGPU programs\n")[2]
    table = page[page.index("\n|") :].partition("\n\n")[0].strip().splitlines()[2:]
    rows = [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in table]
    return sorted(((row[0], float(row[3].rstrip("x"))) for row in rows), key=lambda it: -it[1])


def chart(rows: list[tuple[str, float]]) -> str:
    scale = BARS / rows[0][1]
    bottom = TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 24}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="16" y="26" font-size="15" font-weight="bold">Speed-up over wgpu-native 29'
        " (same program, wall time, NVIDIA H200)</text>",
    ]
    for index, (name, speedup) in enumerate(rows):
        y, length = TOP + ROW * index, speedup * scale
        colour = "#1f6feb" if speedup >= 1 else "#cf5a22"
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{html.escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="15" fill="{colour}"/>',
            f'<text x="{LEFT + max(length, scale) + 6:.0f}" y="{y + 12}">{speedup:.1f}x</text>',
        ]
    equal = round(LEFT + scale)
    parts += [
        f'<path d="M{equal} {TOP - 4}V{bottom}" stroke="#1f2328" stroke-dasharray="3"/>',
        f'<text x="{equal}" y="{bottom + 14}" text-anchor="middle">wgpu-native</text>',
        "</svg>\n",
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    (DOCS / "images/webgpu.svg").write_text(chart(speedups()))
