"""A report as one HTML file that works offline and makes no request."""

import json
from html import escape

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from reliability_core.output.charts.interactive import CONFIG, to_plotly
from reliability_core.output.charts.specs import Heatmap
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, numbered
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
    parts, figures = [f"<h1>{title}</h1>"], []
    for block, number in numbered(blocks):
        if isinstance(block, Heading):
            parts.append(f"<h2>{escape(block.text)}</h2>")
        elif isinstance(block, Paragraph):
            parts.append(f'<p class="{"reference" * block.is_reference}">{escape(block.text)}</p>')
        elif isinstance(block, Code):
            parts.append(f"<pre>{escape(block.text)}</pre>")
        else:
            if isinstance(block, Figure):
                figure = to_plotly(block.chart).to_dict()
                is_small = isinstance(block.chart, Heatmap) and len(block.chart.table) < 6
                figure["layout"] |= {"template": {}, "width": 440 if is_small else 680}
                figures.append(figure)
                content = f'<div class="chart" role="img" aria-label="{escape(block.chart.description)}"></div>'
            else:
                content = html_table(block)
            caption = escape(block.chart.title if isinstance(block, Figure) else block.title)
            parts.append(f"<figure><figcaption><b>{number}</b><br><i>{caption}</i></figcaption>{content}</figure>")
    data = to_json_plotly(figures).replace("<", "\\u003c")
    config = json.dumps(CONFIG | {"responsive": False})
    places = "document.querySelectorAll('.chart')"
    draw = f"{data}.forEach((f, i) => Plotly.newPlot({places}[i], f.data, f.layout, {config}));"
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}"><link rel="icon" href="data:,">'
        f'<meta name="viewport" content="width=device-width"><style>{STYLE}</style></head><body>\n'
        + "\n".join(parts)
        + f"\n<script>{get_plotlyjs()}</script>\n<script>{draw}</script></body></html>"
    )
