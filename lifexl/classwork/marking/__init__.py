"""Marking a class's files.

collecting.py finds the files, and owners.py says whose they are. paper.py marks one of them: answers.py reads what the
pupil entered, grading.py gives the marks, and reasons.py says what went wrong. marks.py holds the results, which
table.py writes for the teacher and feedback.py for each pupil.
"""
