"""What the workflow and its jobs need besides the science."""
