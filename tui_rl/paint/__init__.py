"""Colours, lines and charts as Rich segments, for the app and for printed output alike."""
