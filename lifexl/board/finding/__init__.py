"""Finding which sheet and which cells are the board. A doubtful guess is never changed in place.

find.py runs five stages, and none goes back to an earlier one:

    survey.py    what a sheet holds, read once
    propose/     candidates: blocks, frames and scattered cells
    measure.py   one record of plain facts for each candidate
    decide.py    the whole policy, over those records alone
    explain.py   the words for the user

These words are used throughout:

    line         one row or column of an area; in frames.py and among the rules, also a cell border
    block        a rectangle whose dead cells are written out, as 0s or as a second mark
    frame        borders, fills, a conditional format, a name or formulas that give a candidate its edges
    scattered    live cells with nothing to mark their edges
    stray        a cell inside a candidate that holds neither of its marks
    drawing      a candidate with enough signs that it is meant as a board, even if it has doubts
    extra        a drawing that goes with a board, such as a legend or a gallery of patterns
"""
