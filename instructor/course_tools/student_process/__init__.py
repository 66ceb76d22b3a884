"""The process that runs a student's code. It holds no test, and the judge trusts nothing it says.

`server` answers the judge's requests, which come over a `channel`. `values` and `errors` say how
values and exceptions cross it.
"""
