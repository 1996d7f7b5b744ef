"""The public API: one method for each command."""

from graphaspect.api.aspects import AspectCommands
from graphaspect.api.graph import GraphCommands
from graphaspect.api.insights import InsightCommands
from graphaspect.api.models import ModelCommands
from graphaspect.api.queries import QueryCommands
from graphaspect.api.report import ReportCommands
from graphaspect.api.writing import WritingCommands


class Store(
    WritingCommands, QueryCommands, InsightCommands, GraphCommands, AspectCommands, ModelCommands, ReportCommands
):
    """A store of reviews. Each call opens and closes its own connection, so an idle one locks nobody out."""
