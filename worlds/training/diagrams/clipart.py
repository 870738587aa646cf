"""Pictures of organisms, and scenery, for posters."""

import colorsys
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from worlds.training.diagrams.materials import Colour, Size, coco, colour, drawings, emoji, outlines, photo


def _earthy(random: Random) -> Colour:
    hue = random.choice((0.08, 0.12, 0.25, 0.3, 0.5, 0.58)) + random.gauss(0, 0.03)
    red, green, blue = colorsys.hls_to_rgb(hue % 1, random.uniform(0.15, 0.8), random.uniform(0.05, 0.7))
    return round(255 * red), round(255 * green), round(255 * blue)


def _painted(image: Image.Image, random: Random) -> Image.Image:
    """In a few flat colours."""
    blurred = image.filter(ImageFilter.BoxBlur(random.uniform(1, 5)))
    return blurred.quantize(random.randint(3, 10), Image.Quantize.FASTOCTREE).convert("RGB")


def _plant(image: Image.Image, root: np.ndarray, height: float, random: Random) -> None:
    """Blades and leafy stems, which bend and taper as arrows do."""
    pen, inks = ImageDraw.Draw(image), [_earthy(random) for _ in range(2)]
    width, leafy, t = random.uniform(1.5, 3 + height / 30), random.random() < 0.4, np.linspace(0, 1, 12)[:, None]
    for _ in range(random.randint(4, 22)):
        lean, curl, ink = random.gauss(0, 0.25), random.gauss(0, 0.25), random.choice(inks)
        start = root + np.array([random.gauss(0, height / 9), 0])
        spine = start + height * random.uniform(0.4, 1) * (t * (lean, -1) + t**2 * (curl, abs(curl) / 2))
        across = width * (1 - t**2) * (0.4 if leafy else 1, 0)
        pen.polygon(np.vstack([spine - across, (spine + across)[::-1]]).ravel().tolist(), ink)
        for joint in spine[3::2] if leafy else ():
            leaf = np.array([random.gauss(0, height / 12), random.gauss(-2, height / 16)])
            side = leaf[::-1] * (0.25, -0.25)
            pen.polygon(np.ravel(joint + np.array([(0, 0), leaf / 2 + side, leaf, leaf / 2 - side])).tolist(), ink)


def scenery(size: Size, random: Random) -> Image.Image:
    """A painting of a photo, or hills, rocks, clouds and plants."""
    if random.random() < 0.3:
        return _painted(photo(size, random, 0.15), random)
    ends = (Image.new("RGB", size, _earthy(random)) for _ in range(2))
    image = Image.composite(*ends, Image.linear_gradient("L").resize(size))  # type: ignore[call-arg]
    pen, noise, (width, height) = ImageDraw.Draw(image), np.random.default_rng(random.getrandbits(32)), size
    for level in sorted(noise.uniform(0.1, 0.95, random.randint(1, 5))):
        xs = np.linspace(0, width, random.randint(8, 50))
        ys = height * (level + noise.normal(0, random.uniform(0.003, 0.03), len(xs)).cumsum())
        ground, patch = _earthy(random), random.choice((_earthy(random), _earthy(random), (235, 235, 235)))
        pen.polygon([*zip(xs, ys, strict=True), size, (0, height)], ground)
        patch = tuple(np.average([ground, patch], 0, (random.random(), 0.5)).astype(int))
        for _ in range(random.choice((0, 5, 25))):
            turns = np.linspace(0, 2 * np.pi, 14, endpoint=False)
            rim = np.column_stack([np.cos(turns), np.sin(turns)]) * noise.uniform(0.4, 1, (14, 1))
            centre = noise.uniform((0, level * height), size)
            pen.polygon((centre + rim * noise.uniform((10, 3), (110, 30))).ravel().tolist(), patch)
    for _ in range(random.choice((0, 2, 5, 10))):
        _plant(image, noise.uniform((0, 0.4 * height), size), random.uniform(30, 0.6 * height + 30), random)
    for _ in range(random.choice((0, 0, 2, 6))):
        bush = ImageOps.contain(random.choice(drawings("plants")), (random.randint(40, 300),) * 2)
        tint = Image.blend(bush.convert("RGB"), Image.new("RGB", bush.size, _earthy(random)), random.uniform(0.5, 0.9))
        image.paste(tint, tuple(noise.uniform((-60, -60), size).astype(int).tolist()), bush)
    return image


def _silhouette(size: Size, random: Random) -> Image.Image:
    """A real outline, filled with its own photo or with any."""
    if real := random.random() < 0.55:
        path, outline = random.choice(coco()[1])
    else:
        outline = random.choice(outlines())
    low, extent = outline.min(0), np.ptp(outline, axis=0) + 1
    width, height = (extent * np.sqrt(np.prod(size) / extent.prod())).clip(16, 1.25 * max(size)).astype(int).tolist()
    if real:
        paint = Image.open(path).convert("RGB").crop((*low, *(low + extent))).resize((width, height))
    else:
        paint = Image.blend(photo((width, height), random, 0.1), Image.new("RGB", (width, height), colour(random)), 0.4)
    mask = Image.new("L", paint.size)
    ImageDraw.Draw(mask).polygon(((outline - low) / extent * paint.size).ravel().tolist(), 255)
    paint.putalpha(mask)
    return paint


def _drawing(size: Size, random: Random) -> Image.Image:
    """Clip art, mirrored, turned and stretched."""
    art = random.choice(random.choices((drawings("animals"), drawings("plants"), [*emoji().values()]), (5, 1, 3))[0])
    art = ImageOps.mirror(art) if random.random() < 0.5 else art
    if random.random() < 0.4:
        art = art.rotate(random.gauss(0, 25), Image.Resampling.BILINEAR, expand=True)
        art = art.crop(art.getbbox())
    extent = np.array(art.size) * (random.uniform(0.8, 1.5), 1)
    return art.resize((extent * np.sqrt(np.prod(size) / extent.prod())).clip(16, 1.25 * max(size)).astype(int).tolist())


def _styled(picture: Image.Image, style: str, random: Random) -> Image.Image:
    """`style` is plain, painted, inked, line art or solid."""
    paint, mask = picture.convert("RGB"), picture.getchannel("A")
    if random.random() < 0.4:
        paint = Image.blend(paint, Image.new("RGB", paint.size, _earthy(random)), random.random() * 0.8)
    if style != "plain":
        paint = _painted(paint, random)
    if style == "solid":
        paint = Image.new("RGB", paint.size, colour(random, 0, 0.4))
    if style in ("inked", "line art"):
        regions = ImageOps.expand(Image.composite(paint.convert("L"), mask, mask), 1)
        edges = regions.filter(ImageFilter.FIND_EDGES).point(lambda value: 255 * (value > 25))
        edges = edges.filter(ImageFilter.BoxBlur(random.uniform(0.3, 1.5))).point(lambda value: min(255, 2 * value))
        edges = ImageOps.crop(edges, 1)
        paint = paint if style == "inked" else Image.new("RGB", paint.size, "white")
        paint.paste("black", mask=edges)
        mask = ImageChops.lighter(mask, edges)
    paint.putalpha(mask)
    return paint


def _cut_out(size: Size, style: str, random: Random) -> Image.Image:
    image, subject = Image.new("RGBA", size), random.random()
    if subject < 0.1:
        _plant(image, np.array([size[0] / 2, size[1]]), size[1], random)
    elif subject < 0.2:  # a shoal, or plankton
        part, alike = random.randint(3, 6), random.random() < 0.6
        small = (size[0] // part + 8, size[1] // part + 8)
        members = [_styled(_drawing(small, random), style, random) for _ in range(1 if alike else 4)]
        for _ in range(random.randint(part, part**2 // 2)):
            corner = [round(random.uniform(0, 1 - 1.4 / part) * side) for side in size]
            image.alpha_composite(random.choice(members), (corner[0], corner[1]))
    else:
        image = _styled((_silhouette if subject < 0.42 else _drawing)(size, random), style, random)
    return image


def picture(size: Size, kind: str, style: str, random: Random) -> Image.Image:
    """With transparency. `kind` is cut-out, square, round or dot."""
    if kind == "cut-out":
        return _cut_out(size, style, random)
    mask, rim = Image.new("L", size, 255 * (kind == "square")), (0, 0, size[0] - 1, size[1] - 1)
    ImageDraw.Draw(mask).ellipse(rim, 255)
    if kind == "dot":
        image = Image.new("RGB", size, colour(random, 0, 0.6))
    elif style == "plain" and random.random() < 0.6:
        image = photo(size, random)
    else:
        image = scenery(size, random) if random.random() < 0.6 else Image.new("RGB", size, colour(random, 0.4, 1))
        inset = _cut_out((size[0] * 2 // 3, size[1] * 2 // 3), style, random)
        image.paste(inset, ((size[0] - inset.width) // 2, (size[1] - inset.height) // 2), inset)
    if kind == "round":
        ImageDraw.Draw(image).ellipse(rim, None, random.choice(("white", "white", "black")), random.randint(0, 9))
    image.putalpha(mask)
    return image
