"""The public API: one method for each command, and the types and constants that the terminal needs beside them."""

from graphaspect.api.alert_commands import AlertCommands
from graphaspect.api.aspect_commands import AspectCommands
from graphaspect.api.export_commands import ExportCommands
from graphaspect.api.graph_commands import GraphCommands
from graphaspect.api.insight_commands import InsightCommands
from graphaspect.api.label_commands import LabelCommands
from graphaspect.api.model_commands import WORDS_SHOWN, ModelCommands
from graphaspect.api.query_commands import QueryCommands
from graphaspect.api.report_commands import ReportCommands
from graphaspect.api.selecting import Selecting
from graphaspect.api.theme_commands import ThemeCommands
from graphaspect.api.writing_commands import WritingCommands
from graphaspect.errors import UsageError
from graphaspect.export.files import FORMULA_START
from graphaspect.insights.alerts import Alerts
from graphaspect.insights.explanations import Explanation
from graphaspect.insights.opinions import MOST_REVIEWS_QUOTED
from graphaspect.insights.profiles import stands_out
from graphaspect.insights.segments import natural_order
from graphaspect.lda.settings import Settings as TopicSettings
from graphaspect.pipeline.job import Progress
from graphaspect.pipeline.summaries import FEWEST_LABELS_MEASURED, FileSummary, LabelSummary
from graphaspect.rank.items import COLUMNS as RANKING_COLUMNS
from graphaspect.rank.items import aspect_column
from graphaspect.rows import FirstRows, Row
from graphaspect.runtime.language_names import language_name

__all__ = [
    "FEWEST_LABELS_MEASURED",
    "FORMULA_START",
    "MOST_REVIEWS_QUOTED",
    "RANKING_COLUMNS",
    "WORDS_SHOWN",
    "Alerts",
    "Explanation",
    "FileSummary",
    "FirstRows",
    "LabelSummary",
    "Progress",
    "Row",
    "Selecting",
    "Store",
    "TopicSettings",
    "UsageError",
    "aspect_column",
    "language_name",
    "natural_order",
    "stands_out",
]


class Store(
    WritingCommands,
    QueryCommands,
    InsightCommands,
    AlertCommands,
    ThemeCommands,
    GraphCommands,
    AspectCommands,
    LabelCommands,
    ModelCommands,
    ReportCommands,
    ExportCommands,
):
    """A store of reviews. Each call opens and closes its own connection, so an idle one locks nobody out."""
