"""Results as a folder: images, a summary, tables and figures."""

from curvecast.files.results.writing import (
    RESULT_NAMES,
    all_results_in,
    check_exports,
    results_in,
    write_project_results,
    write_results,
)

__all__ = ["RESULT_NAMES", "all_results_in", "check_exports", "results_in", "write_project_results", "write_results"]
