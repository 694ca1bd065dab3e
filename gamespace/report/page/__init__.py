"""What the viewer in a browser is given. The report and the editor share it."""
