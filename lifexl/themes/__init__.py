"""The templates' colours, and how a board fits a screen. To add a template, add an entry in catalogue.py."""
