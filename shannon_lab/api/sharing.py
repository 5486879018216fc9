"""The export and the report."""

from shannon_lab.exchange.exports.folder import ExportSummary, export
from shannon_lab.exchange.imports.log import ImportSummary
from shannon_lab.report.files import write_report
from shannon_lab.report.methods import methods_paragraph

__all__ = ["ExportSummary", "ImportSummary", "export", "methods_paragraph", "write_report"]
