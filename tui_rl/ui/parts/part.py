"""What a screen can ask of each of its parts."""

from textual import events

from tui_rl.ui.host import Host
from tui_rl.ui.keys import Keys
from tui_rl.ui.panes.bars import Hint


class Part:
    """A key's action `name(...)` runs the method `action_name` of the part that has one."""

    NAME = ""
    KEYS: Keys = []

    def __init__(self, screen: Host) -> None:
        self.screen = screen

    def keys(self) -> Keys:
        """The keys that work now."""
        return self.KEYS

    def hints(self) -> list[Hint]:
        """What this part offers for the footer. The screen puts all the hints in order."""
        return []

    def mode_hints(self) -> list[Hint]:
        """While this part is in a mode of its own, these hints replace all the others."""
        return []

    def claims_key(self, event: events.Key) -> bool:
        """Take a key before it is looked up as a command."""
        return False

    def escape(self) -> bool:
        """Cancel or close something, and say whether there was anything to cancel or close."""
        return False

    def pointer_moved(self) -> None:
        pass
