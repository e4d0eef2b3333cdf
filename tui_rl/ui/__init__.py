"""The Textual app. Panes turn a moment into lines; screens place them and take the keys."""
