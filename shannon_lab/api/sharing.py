"""The export and the report."""

from shannon_lab.analysis.export.writing import ExportSummary, export
from shannon_lab.analysis.report.methods import methods_paragraph
from shannon_lab.analysis.report.writing import write_report
from shannon_lab.lab.importing import ImportSummary

__all__ = ["ExportSummary", "ImportSummary", "export", "methods_paragraph", "write_report"]
