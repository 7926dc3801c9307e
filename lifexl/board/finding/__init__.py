"""Which sheet and which cells are the board. A guess never destroys.

find.py runs five stages, and none goes back to an earlier one:

    survey.py    what a sheet holds, read once
    propose/     candidates: blocks, frames and scattered cells
    measure.py   one record of plain facts for each candidate
    decide.py    the whole policy, over those records alone
    explain.py   the words for the user
"""
