"""A study's cases, from the rows of a CSV or from a folder."""

from curvecast.files.case_lists.entries import CaseEntry
from curvecast.files.case_lists.listing import RESULTS, read_case_list

__all__ = ["RESULTS", "CaseEntry", "read_case_list"]
