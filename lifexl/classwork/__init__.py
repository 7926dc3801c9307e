"""Work for a class: making worksheets, and marking the files that come back."""
