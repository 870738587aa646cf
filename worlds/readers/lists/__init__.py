"""Reads a table of who eats whom: a list with or without a header, or an adjacency matrix."""

from worlds.foodweb import FoodWeb, organism_name
from worlds.readers.lists.headings import TOTALS
from worlds.readers.lists.links import web_from_links, web_from_rows
from worlds.readers.lists.matrices import matrix_links
from worlds.readers.lists.rows import listed_links
from worlds.tables import read_rows

__all__ = ["web_from_rows", "web_from_text"]


def web_from_text(text: str, name: str, image: str) -> FoodWeb:
    rows = [(line, cells) for line, cells in read_rows(text, name) if organism_name(cells[0]) not in TOTALS]
    return web_from_links(matrix_links(rows, name) or listed_links(rows, name), image, name)
