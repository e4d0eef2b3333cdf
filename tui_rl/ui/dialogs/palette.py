"""The command palette."""

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette


class Commands(CommandPalette):
    def dismiss(self, result: None = None) -> AwaitComplete:
        """Textual's own closes the screen below too, on a quick second key or click."""
        return super().dismiss(result) if self.is_active else AwaitComplete.nothing()
