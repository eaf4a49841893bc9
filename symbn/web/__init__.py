"""The workbench: one page, and the server that answers it.

`app` guards the door, `workers` runs each job in a process under limits, and `jobs` turn a request
into a call of symbn and its result into JSON. The scripts in `static` know no probability.
"""
