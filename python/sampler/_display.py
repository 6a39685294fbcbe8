"""What a notebook shows: tables, plots and the viewer's page."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._options import Path, path_text

if TYPE_CHECKING:
    from collections.abc import Sequence

# A plot has three dots for each of these.
PLOT_WIDTH = 800


class Tables:
    """What a command prints. A notebook shows it as HTML, and `print` as text."""

    def __init__(self, text: str, html: str) -> None:
        self.text = text
        self.html = html

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class Plot:
    """One of the plots of `sampler report`."""

    def __init__(self, chart: _native.Chart) -> None:
        self._chart = chart
        self.name = chart.name
        self.title = chart.title

    @cached_property
    def png(self) -> bytes:
        """The picture, 8 inches wide at 300 dots an inch."""
        return self._chart.draw(False)

    @cached_property
    def svg(self) -> str:
        """The picture as SVG."""
        return self._chart.draw(True).decode()

    def save(self, path: Path) -> None:
        """Writes it to a `.png` or an `.svg` file."""
        name = path_text(path)
        if not name.lower().endswith((".png", ".svg")):
            raise _native.Error(f"{name}: a plot is saved as PNG or SVG; end the name in .png or .svg")
        _native.write(name, self.svg.encode() if name.lower().endswith(".svg") else self.png)

    def __repr__(self) -> str:
        return f"<sampler.Plot {self.name!r}: {self.title}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": PLOT_WIDTH}


class Page:
    """The viewer, with runs inside it. It needs no server, and sends nothing anywhere."""

    def __init__(self, html: str, height: int) -> None:
        self.html = html
        self.height = int(height)

    def save(self, path: Path) -> None:
        """Writes it as one HTML file."""
        _native.write(path_text(path), self.html.encode())

    def __repr__(self) -> str:
        return "<sampler.Page: a notebook shows it, and .save('run.html') writes it>"

    def _repr_html_(self) -> str:
        import html
        import json

        # The page keeps its state in its address, and the document of a `srcdoc` has none of its own.
        text = json.dumps(self.html).replace("</", "<\\/").replace("<!--", "<\\u0021--")
        opener = f"<script>location.replace(URL.createObjectURL(new Blob([{text}],{{type:'text/html'}})))</script>"
        quoted = html.escape(opener, quote=False).replace('"', "&quot;")
        style = f"width:100%;height:{self.height}px;border:0"
        return f'<div><iframe title="Sampler" style="{style}" srcdoc="{quoted}"></iframe></div>'


class Result:
    """What a run and a study have in common."""

    _result: _native.Run | _native.Study

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What the command prints with `--format json`."""
        import json

        summary: dict[str, Any] = json.loads(self._result.json())
        return summary

    @property
    def warnings(self) -> list[str]:
        """What could not be read, and what to beware of."""
        return list(self.summary["warnings"])

    @cached_property
    def _plots(self) -> Sequence[Plot]:
        return [Plot(chart) for chart in self._result.charts()]

    @property
    def plots(self) -> list[str]:
        """The names that `plot` takes."""
        return [plot.name for plot in self._plots]

    def plot(self, name: str | None = None) -> Plot:
        """The plot that a report has in `NAME.png`, or without a name its first."""
        for plot in self._plots:
            if name in (None, plot.name):
                return plot
        if not self._plots:
            raise _native.Error("there is nothing to plot")
        raise _native.Error(f"there is no plot `{name}`; choose one of {', '.join(self.plots)}")

    def view(self, height: int = 720) -> Page:
        """The viewer with the runs in it, this many pixels high in a notebook."""
        return Page(self._result.page(), height)

    def show(self) -> Tables:
        """What the command prints."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.show().text

    def _repr_html_(self) -> str:
        return self.show().html
