"""Tables in CSV, TSV and XLSX files, read as spreadsheets and people save them."""

from symbn.formats.sheets.cells import DateCell
from symbn.formats.sheets.grids import SUFFIXES
from symbn.formats.sheets.sheet import Row, Sheet, Tally
from symbn.formats.sheets.writing import check_writable, write_sheet

__all__ = ["SUFFIXES", "DateCell", "Row", "Sheet", "Tally", "check_writable", "write_sheet"]
