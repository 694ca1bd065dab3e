"""The web page: its data, and the viewer that the report and the editor share."""
