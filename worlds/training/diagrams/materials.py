"""What posters are made of: colours, Debian's fonts and clip art, COCO's training photos and AI2D's layouts."""

import colorsys
import json
import unicodedata
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from worlds.errors import SetupError
from worlds.storage import data_folder
from worlds.training.diagrams import ai2d

type Colour = tuple[int, int, int]
type Size = tuple[int, int]
type Links = list[tuple[int, int]]  # from the eaten to the eater

FINE = 2  # posters are drawn this much larger, for smooth edges
SHARE = Path("/usr/share")
PACKAGES = "openclipart-png fonts-noto-color-emoji fonts-liberation2 fonts-open-sans fonts-comic-neue fonts-dejavu-core"
FONTS = ("liberation2/LiberationS*", "open-sans/*", "comic-neue/*", "dejavu/DejaVuSans.ttf", "liberation2/*Sans-Reg*")
EMOJI = ((0x1F400, 0x1F42C), (0x1F980, 0x1F9AE), (0x1F331, 0x1F344), (0x1FAB0, 0x1FAB4), (0x2600, 0x2600))
LIVING = {"bird", "cat", "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe", "broccoli"}
LARGEST_FILE = 4_000_000  # pixels of clip art


def colour(random: Random, darkest: float = 0.1, lightest: float = 0.95) -> Colour:
    shade = colorsys.hls_to_rgb(random.random(), random.uniform(darkest, lightest), random.random() ** 0.5)
    red, green, blue = (round(255 * channel) for channel in shade)
    return red, green, blue


@cache
def _installed(pattern: str) -> list[Path]:
    if paths := sorted(path for path in SHARE.glob(pattern) if not path.is_symlink()):
        return paths
    raise SetupError(f"Drawing posters needs fonts and clip art in {SHARE}: apt-get install {PACKAGES}")


def font(size: float, random: Random) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(random.choice(_installed(f"fonts/*/{random.choice(FONTS)}")), FINE * size)


@cache
def drawings(subject: str) -> list[Image.Image]:
    """Of "animals" or "plants", with transparency."""
    files = map(Image.open, _installed(f"openclipart/png/{subject}/**/*.png"))
    images = (file.convert("RGBA") for file in files if file.width * file.height <= LARGEST_FILE)
    return [ImageOps.contain(image.crop(box), (320, 320)) for image in images if (box := image.getbbox())]


@cache
def emoji() -> dict[str, Image.Image]:
    """Of animals, plants and the sun, by their names."""
    face, found = ImageFont.truetype(_installed("fonts/*/noto/NotoColorEmoji.ttf")[0], 109), {}
    for letter in (chr(code) for first, last in EMOJI for code in range(first, last + 1)):
        image = Image.new("RGBA", (140, 140))
        ImageDraw.Draw(image).text((0, 0), letter, font=face, embedded_color=True)
        found[unicodedata.name(letter).lower()] = image.crop(image.getbbox())
    return found


@cache
def coco() -> tuple[list[Path], list[tuple[Path, np.ndarray]]]:
    """The training photos that have masks, and the outlines of living things in them."""
    folder = data_folder() / "coco"
    known = json.loads((folder / "instances.json").read_bytes())
    files = {path.name: path for path in folder.rglob("*.jpg")}
    masked = (image for image in known["images"] if (image["split"], image["labels"]) == ("train", "masks"))
    photos = {image["id"]: files[Path(image["file_name"]).name] for image in masked}
    living = {category["id"] for category in known["categories"] if category["name"] in LIVING}
    return list(photos.values()), [
        (photos[each["image_id"]], np.reshape(max(each["segmentation"], key=len), (-1, 2)))
        for each in known["annotations"]
        if each["image_id"] in photos and each["category_id"] in living and each["area"] > 2500 and not each["iscrowd"]
    ]


def photo(size: Size, random: Random, least: float = 0.3) -> Image.Image:
    """Part of one, at least that share of its sides."""
    whole, share = Image.open(random.choice(coco()[0])).convert("RGB"), random.uniform(least, 1)
    corner = np.array([random.uniform(0, 1 - share), random.uniform(0, 1 - share)]) * whole.size
    return ImageOps.fit(whole.crop((*corner, *(corner + share * np.array(whole.size)))), size)


@cache
def outlines() -> list[np.ndarray]:
    blobs = (blob for annotation in ai2d.annotations("train").values() for blob in annotation.blobs.values())
    return [np.array(blob.polygon) for blob in blobs if len(blob.polygon) > 14]


@cache
def layouts() -> list[tuple[np.ndarray, Links]]:
    """Places from 0 to 1, and links, of the diagrams that have some."""
    found = []
    for annotation in ai2d.annotations("train").values():
        nodes, links = annotation.graph()
        links = [(a, b) for a, b in links if a != b]
        keys = list(dict.fromkeys(key for link in links for key in link))
        if len(links) >= 3 and len(keys) <= 24:
            places = np.array([nodes[key].points.mean(0) for key in keys])
            places = (places - (places.min(0) + places.max(0)) / 2) / np.maximum(np.ptp(places, axis=0), 200) + 0.5
            found.append((places, [(keys.index(a), keys.index(b)) for a, b in links]))
    return found
