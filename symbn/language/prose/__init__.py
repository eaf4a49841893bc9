"""Finds the mathematics in what students write, and leaves none of it out.

`markup` makes plain lines, `pieces` splits them, `formulas` joins the pieces that belong together,
and `sentences` says what is claimed. Whether it is true is for `marking.working`.
"""
