"""The `netcourse` command."""
