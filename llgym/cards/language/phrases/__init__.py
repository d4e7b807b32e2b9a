"""Every phrase of the language, by subject."""
