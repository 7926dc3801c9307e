"""Building new workbooks, and putting macros into one."""
