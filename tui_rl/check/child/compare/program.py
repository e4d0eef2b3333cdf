"""What the text of their program says about its intentions."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from ..names import role_of

if TYPE_CHECKING:
    from ..run.sources import Sources


class Program:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        text = " ".join(sources.texts.values()).lower()
        self.has_two_players = re.search("opponent|negamax|self[_-]play", text) is not None
        self.mentions_watkins = "watkins" in text
        values = (node.value for node in sources.nodes(ast.Constant))
        self.constants = {value for value in values if type(value) is float}
        constructors = [node for node in sources.nodes(ast.FunctionDef) if node.name == "__init__"]
        inside = {part for node in constructors for part in ast.walk(node)}
        stores = [node for node in sources.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store)]
        # The roles of the attributes that are set outside a constructor.
        self.reassigned = {role_of(node.attr) for node in stores if node not in inside}
