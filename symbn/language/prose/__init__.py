"""Finds the mathematics in what students write, and leaves none of it out.

`text` runs the stages: `markup` makes plain lines, `pieces` splits them, `layout` joins those that
go on one another, `formulas` gathers the pieces of each formula, and `sentences` says what is
claimed. Whether it is true is for `marking.working`.
"""
