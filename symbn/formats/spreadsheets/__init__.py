"""Tables in CSV, TSV and XLSX files, read as spreadsheets and people save them."""

from symbn.formats.spreadsheets.cells import DateCell
from symbn.formats.spreadsheets.spreadsheet import Spreadsheet, SpreadsheetRow, Tally
from symbn.formats.spreadsheets.writing import check_writable, write_sheet

__all__ = ["DateCell", "Spreadsheet", "SpreadsheetRow", "Tally", "check_writable", "write_sheet"]
