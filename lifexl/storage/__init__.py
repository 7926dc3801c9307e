"""Opening files and other targets as boards, saving them atomically, and keeping copies for undo."""
