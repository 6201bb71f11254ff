"""Score a table of phrases, or describe a folder of pictures, on all cores or on a cluster."""

from singleout.batch.cases import Case, read_cases
from singleout.batch.report.stored import report_results
from singleout.batch.results import Result, Summary
from singleout.batch.run import run_batch
from singleout.scene.settings import Settings

__all__ = ["Case", "Result", "Settings", "Summary", "read_cases", "report_results", "run_batch"]
