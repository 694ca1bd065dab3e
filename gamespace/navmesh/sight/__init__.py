"""The sight."""
