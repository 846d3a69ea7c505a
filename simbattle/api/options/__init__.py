"""Every option, declared once for the function, the command and the experiment file.

An option is a field of a `TypedDict`, so that editors and type checkers see it as a keyword.
Importing these modules loads nothing heavy.
"""
