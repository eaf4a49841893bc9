"""The rules that a step may give as its reason. Each tests that a step has its form.

A topic adds the rules that only it uses, beside the code that uses them.
"""
