"""Reads, validates and edits gamespace.toml. It knows nothing of geometry or of verdicts.

schema, fields, source_table, playtest_table    what the file may say
read, toml, references, messages                reading it, and saying what is wrong
merging, level_object, variants                 what a level, a CSV file or a variant adds
edit, draft, list_text, three_way, block        changes to its tables, its text and its level
descriptions                                    the words of its JSON Schema
disk, files_read, spreadsheet                   the file access that every reader shares
"""
