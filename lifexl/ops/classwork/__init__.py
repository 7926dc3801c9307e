"""Work for a class: making handouts and worksheets, and marking the files that come back."""
