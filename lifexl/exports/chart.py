"""A native Excel chart of the population, and the workbook in which an analysis is written."""

from collections.abc import Sequence
from pathlib import Path

from openpyxl.chart import ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties, RegularTextRun
from openpyxl.styles import Font

from lifexl.backends.xlsx.from_openpyxl import as_file, new_openpyxl_workbook
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.sheet.area import Area, reference
from lifexl.sheet.values import Block

_MOST_CACHED_POINTS = 20_000
_TITLE = "Population by generation"


def population_chart(
    sheet: str, table: Area, first: int, populations: Sequence[int], colour: str, over: Area, small: bool = False
) -> ScatterChart:
    """Return a chart of the population that covers the cells `over`.

    It plots `table`, whose two columns hold the generations, from `first` on, and their populations.
    """

    def column(area: Area, values: Sequence[int]) -> NumRef:
        points = [NumVal(index, v=str(value)) for index, value in enumerate(values[:_MOST_CACHED_POINTS])]
        return NumRef(reference(sheet, area), NumData("General", len(values), points))

    last = first + len(populations) - 1
    series = XYSeries(
        xVal=AxDataSource(numRef=column(table._replace(right=table.left), range(first, last + 1))),
        yVal=NumDataSource(column(table._replace(left=table.right), populations)),
        marker=Marker("none"),
        spPr=GraphicalProperties(ln=LineProperties(solidFill=colour, w=19050)),
        smooth=False,
    )
    size = 800 if small else 1000
    chart = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    chart.series.append(series)
    chart.legend, chart.roundedCorners = None, False
    chart.title = _title(_TITLE, size + 200)
    for axis, name in ((chart.x_axis, "Generation"), (chart.y_axis, "Live cells")):
        axis.delete, axis.title = False, None if small else _title(name, size)
        axis.txPr = _labels(size)
    chart.x_axis.axPos, chart.x_axis.majorGridlines = "b", None
    chart.x_axis.scaling.min, chart.x_axis.scaling.max, chart.y_axis.scaling.min = first, max(last, first + 1), 0
    if chart.y_axis.majorGridlines:
        chart.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E5E7EB"))
    chart.anchor = TwoCellAnchor(
        _from=AnchorMarker(col=over.left - 1, row=over.top - 1), to=AnchorMarker(col=over.right, row=over.bottom)
    )
    return chart


def recolour(chart: ScatterChart, paper: str, ink: str, grid: str) -> ScatterChart:
    """Give `chart` a panel's colours, and return it."""
    chart.graphical_properties = GraphicalProperties(solidFill=paper, ln=LineProperties(noFill=True))
    chart.plot_area.graphicalProperties = GraphicalProperties(solidFill=paper)
    chart.y_axis.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill=grid)))
    chart.title = _title(_TITLE, 1000, ink)
    for axis in (chart.x_axis, chart.y_axis):
        axis.txPr = _labels(900, ink)
    return chart


def _labels(size: int, ink: str | None = None) -> RichText:
    return RichText(p=[Paragraph(ParagraphProperties(defRPr=CharacterProperties(sz=size, solidFill=ink)), r=[])])


def _title(text: str, size: int, ink: str | None = None) -> Title:
    run = RegularTextRun(CharacterProperties(sz=size, b=True, solidFill=ink), text)
    return Title(Text(rich=RichText(p=[Paragraph(r=[run])])), overlay=False)


def chart_file(path: Path, first: int, populations: Sequence[int], words: Sequence[str]) -> list[bytes]:
    """Return the bytes of a file of the populations: a .csv, or an .xlsx that also has their chart and `words`.

    `first` is the generation of the first population.
    """
    if path.suffix.lower() == ".xlsx":
        return _workbook(path, first, populations, words).finish()
    rows = (f"{generation},{count}\n" for generation, count in enumerate(populations, first))
    return [f"Generation,Population\n{''.join(rows)}".encode()]


def _workbook(path: Path, first: int, populations: Sequence[int], words: Sequence[str]) -> FileBook:
    workbook = new_openpyxl_workbook("Population")
    sheet = workbook.worksheets[0]
    sheet.freeze_panes = "A2"
    for letter, heading in zip("AB", ("Generation", "Population"), strict=True):
        sheet[f"{letter}1"] = heading
        sheet[f"{letter}1"].font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[letter].width = 12
    table, over = Area.at(2, 1, len(populations), 2), Area.at(len(words) + 3, 4, 20, 10)
    sheet.add_chart(population_chart(sheet.title, table, first, populations, "1E3A8A", over))
    sheet.print_area = f"A1:O{over.bottom + 1}"
    sheet.page_setup.orientation, sheet.page_setup.fitToPage = "landscape", True
    book = as_file(workbook, path)
    book.active().write(Area.at(2, 4, len(words)), Block.of([line] for line in words))
    book.active().write(table, Block.of(enumerate(populations, first)))
    return book
