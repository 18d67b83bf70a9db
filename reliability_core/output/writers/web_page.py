"""A report as one HTML file that works offline and makes no request."""

import json
from html import escape
from typing import Any

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from reliability_core.output.charts.interactive import CONFIG, MOST_TALL_ROWS, to_plotly
from reliability_core.output.charts.specs import Chart, Heatmap
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, printed_blocks
from reliability_core.output.writers.html_table import html_table

POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
STYLE = """
body { font: 16px/1.5 Georgia, serif; color: #111; background: #fff }
body { max-width: 700px; margin: 2rem auto; padding: 0 1rem }
h1, h2 { font-family: system-ui, sans-serif; break-after: avoid }
figure { margin: 1.6rem 0; break-inside: avoid }
table { border-collapse: collapse; border-block: 1.5px solid; font: 13px/1.35 system-ui, sans-serif; margin: .4rem 0 }
th { border-bottom: 1px solid; vertical-align: bottom }
th, td { padding: .25rem .5rem; text-align: left; print-color-adjust: exact }
td { overflow-wrap: break-word; max-width: 26rem }
.number { text-align: right }
td.number { white-space: nowrap }
.note { font-size: 13px; margin: 0 }
.reference { padding-left: 2em; text-indent: -2em; margin: .4rem 0 }
pre { font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: .6rem }
@media print { body { margin: 0; padding: 0; font-size: 11pt } }
"""


def web_page(title: str, blocks: list[Block]) -> str:
    printed = printed_blocks(blocks)
    parts = [f"<h1>{title}</h1>"] + [_block_html(block, number) for block, number in printed]
    draw = _drawing_script([block.chart for block, _ in printed if isinstance(block, Figure)])
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}"><link rel="icon" href="data:,">'
        f'<meta name="viewport" content="width=device-width"><style>{STYLE}</style></head><body>\n'
        + "\n".join(parts)
        + f"\n<script>{get_plotlyjs()}</script>\n<script>{draw}</script></body></html>"
    )


def _block_html(block: Block, number: str) -> str:
    if isinstance(block, Heading):
        return f"<h2>{escape(block.text)}</h2>"
    if isinstance(block, Paragraph):
        kind = "reference" if block.is_reference else ""
        return f'<p class="{kind}">{escape(block.text)}</p>'
    if isinstance(block, Code):
        return f"<pre>{escape(block.text)}</pre>"
    if isinstance(block, Figure):
        placeholder = f'<div class="chart" role="img" aria-label="{escape(block.chart.description)}"></div>'
        return _captioned(number, block.chart.title, placeholder)
    return _captioned(number, block.title, html_table(block))


def _captioned(number: str, title: str, content: str) -> str:
    return f"<figure><figcaption><b>{number}</b><br><i>{escape(title)}</i></figcaption>{content}</figure>"


def _fixed_width_figure(chart: Chart) -> dict[str, Any]:
    figure = to_plotly(chart).to_dict()
    is_small = isinstance(chart, Heatmap) and len(chart.table) <= MOST_TALL_ROWS
    figure["layout"] |= {"template": {}, "width": 440 if is_small else 680}
    return figure


def _drawing_script(charts: list[Chart]) -> str:
    """JavaScript that draws the charts into their placeholders, in order."""
    figures = to_json_plotly([_fixed_width_figure(chart) for chart in charts])
    figures = figures.replace("<", "\\u003c")  # so that no label can close the script
    config = json.dumps(CONFIG | {"responsive": False})
    placeholders = "document.querySelectorAll('.chart')"
    return f"{figures}.forEach((f, i) => Plotly.newPlot({placeholders}[i], f.data, f.layout, {config}));"
