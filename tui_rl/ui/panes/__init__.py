"""Panes: plain functions from what is happening to lines of styled text."""
