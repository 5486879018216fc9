"""The export and the report."""

from shannon_lab.analysis.export.writing import ExportSummary, export
from shannon_lab.lab.importing import ImportSummary

__all__ = ["ExportSummary", "ImportSummary", "export"]
