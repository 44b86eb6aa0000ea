"""Images with known vessels, drawn with NumPy alone."""

import numpy as np


def dice(a, b):
    a, b = np.asarray(a) != 0, np.asarray(b) != 0
    return 2 * np.sum(a & b) / (a.sum() + b.sum())


def _coverage(distance, radius):
    return 1 / (1 + np.exp(np.clip((distance - radius) / 0.45, -30, 30)))


def retina(seed=0):
    """An RGB photograph, wider than high, of wavy vessels in a round field; and its vessels."""
    y, x = np.mgrid[:330, :360].astype(float)
    cover = np.zeros(x.shape)
    for index, radius in enumerate([1.5, 2.0, 3.0, 2.5, 1.5, 2.0]):
        phase = x / 35 + index + seed
        distance = np.abs(y - 50 - 45 * index - 12 * np.sin(phase)) / np.hypot(1, 12 / 35 * np.cos(phase))
        cover = np.maximum(cover, _coverage(distance, radius))
    field = np.hypot(x - 180, y - 165) < 158
    grey = 120 - 40 * cover + np.random.default_rng(seed).normal(0, 1.5, x.shape)
    colours = (grey * field)[..., None] * [1.7, 1.0, 0.4]
    return colours.clip(0, 255).round().astype(np.uint8), (cover > 0.5) & field


def angiogram(spacing=(1.0, 1.0, 1.0)):
    """Two bright tubes in a volume with the axes (z, y, x), and its vessels. The spacing is (x, y, z)."""
    z, y, x = (axis * step for axis, step in zip(np.mgrid[:48, :88, :96], spacing[::-1], strict=True))
    along_x = _coverage(np.hypot(y - 0.3 * y.max(), z - 0.35 * z.max()), 3.5 * spacing[0])
    along_y = _coverage(np.hypot(x - 0.6 * x.max(), z - 0.75 * z.max()), 3.0 * spacing[0])
    cover = np.maximum(along_x, along_y)
    voxels = 300 * cover - 50 + np.random.default_rng(0).normal(0, 15, cover.shape)
    return voxels.astype(np.int16), cover > 0.5
