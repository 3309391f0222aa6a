"""Writes tests/fixtures/draw/edges.json: what pygame and OpenCV themselves give in corners that
the official cases miss (runaway lines, far-off goals, boards turned any way).

Needs pygame==2.6.1, opencv-python-headless==4.11.0.86 and numpy==1.26.4.
"""

import hashlib
import json
import math
import random
from pathlib import Path

import cv2
import numpy as np
import pygame

SIZE = 512
INK = (0, 0, 255)


def blank():
    surface = pygame.Surface((SIZE, SIZE))
    surface.fill((255, 255, 255))
    return surface


def picture(surface):
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).transpose(1, 0, 2))


def digest(mask):
    return hashlib.sha256(mask.astype(np.uint8).tobytes()).hexdigest()[:16]


def point(rng):
    def coordinate():
        reach = rng.choice([3, 20, 20, 300, 5_000, 1_000_000 - SIZE])
        return rng.choice([0, SIZE, rng.randrange(SIZE)]) + rng.randint(-reach, reach)

    return [coordinate(), coordinate()]


def ink_of(line):
    surface = blank()
    pygame.draw.line(surface, INK, line[0], line[1], 12)
    return pygame.surfarray.array_red(surface).T == 0


def lines(rng):
    wanted = {True: 300, False: 60}  # by whether they leave ink
    while any(wanted.values()):
        start = point(rng)
        near = [c + rng.randint(-30, 30) for c in start]
        through = [2 * rng.randrange(SIZE) - c for c in start]
        line = [start, rng.choice([near, near, through, point(rng)])]
        ink = ink_of(line)
        if wanted[ink.any()]:
            wanted[ink.any()] -= 1
            yield [*line, digest(ink)]


def runaways(rng):
    """Lines that cross an edge half way between two pixels, where doubles round the wrong way."""
    shapes = [
        (outside, dx, dy)
        for dx in range(2, 120)
        for outside in range(1, dx)
        for dy in range(1, dx)
        if 2 * dy * outside % (2 * dx) == dx and dy * (outside / dx) % 1 < 0.5
    ]
    for outside, dx, dy in rng.sample(shapes, 40):
        y = rng.randrange(100, 400)
        line = [[-outside, y], [dx - outside, y + rng.choice([dy, -dy])]]
        if rng.random() < 0.5:
            line = [[SIZE - x, y] for x, y in line]
        if rng.random() < 0.5:
            line = [end[::-1] for end in line]
        yield [*line, digest(ink_of(line))]


def turns(rng):
    angles = [k * math.pi / 4 for k in range(-8, 9)] + [1e-9, -1e-4]
    for angle in angles + [rng.uniform(-6.28, 6.28) for _ in range(21)]:
        path = [[rng.randint(-30, SIZE + 30) for _ in "xy"] for _ in range(8)]
        surface = blank()
        for start, end in zip(path, path[1:], strict=False):
            pygame.draw.line(surface, INK, start, end, 12)
            pygame.draw.circle(surface, INK, end, 4)
        matrix = cv2.getRotationMatrix2D((256, 256), math.degrees(angle), 1.0)
        upright = cv2.warpAffine(picture(surface), matrix, (SIZE, SIZE), borderValue=(255,) * 3)
        red = upright[..., 0]
        yield {"angle": angle, "path": path, "drawn": digest(red == 0), "target": digest(red <= 50)}


if __name__ == "__main__":
    rng = random.Random(1)
    edges = {"lines": [*lines(rng), *runaways(rng)], "turns": list(turns(rng))}
    path = Path(__file__).parent.parent / "fixtures/draw/edges.json"
    path.write_text(json.dumps(edges, separators=(",", ":")) + "\n")
