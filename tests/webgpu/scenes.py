"""usage: scenes.py FILE

Draws scenes with pygfx, each for a few frames with a moving camera, and saves the pictures.
"""

import sys

import numpy as np
import pygfx as gfx
from rendercanvas.offscreen import RenderCanvas

RANDOM = np.random.default_rng(1)


def shadowed_meshes():
    checks = gfx.Texture(
        RANDOM.integers(0, 256, (8, 8, 4), np.uint8) | np.uint8([0, 0, 0, 255]),
        dim=2,
        generate_mipmaps=True,
    )
    floor = gfx.Mesh(gfx.plane_geometry(9, 9), gfx.MeshPhongMaterial(map=checks))
    floor.local.z, floor.receive_shadow = -1.5, True
    knot = gfx.Mesh(
        gfx.torus_knot_geometry(1, 0.25), gfx.MeshStandardMaterial(color="#e84", pick_write=True)
    )
    knot.cast_shadow = True
    sun = gfx.DirectionalLight(cast_shadow=True)
    sun.local.position = 3, 2, 6
    sun.shadow.camera.width = sun.shadow.camera.height = 10
    return [floor, knot, sun, gfx.AmbientLight()]


def lines_points_and_text():
    cloud = gfx.Geometry(positions=RANDOM.uniform(-2, 2, (40, 3)).astype(np.float32))
    return [
        gfx.Line(cloud, gfx.LineMaterial(thickness=3, color="#4af8", alpha_mode="blend")),
        gfx.Points(cloud, gfx.PointsMarkerMaterial(size=11, marker="diamond")),
        gfx.Text(text="Halyard", font_size=1, material=gfx.TextMaterial(color="#ff0")),
    ]


def volume():
    field = gfx.Texture(RANDOM.random((6, 6, 6), np.float32), dim=3)
    block = gfx.Volume(
        gfx.Geometry(grid=field), gfx.VolumeMipMaterial(clim=(0, 1), map=gfx.cm.viridis)
    )
    block.local.position, block.local.scale = (-1.2, -1.2, -1.2), 0.5
    return [block]


def draw(objects):
    canvas = RenderCanvas(size=(160, 120))
    renderer = gfx.WgpuRenderer(canvas)
    scene = gfx.Scene().add(gfx.Background.from_color("#012", "#346"), *objects)
    camera = gfx.PerspectiveCamera(60)
    canvas.request_draw(lambda: renderer.render(scene, camera))
    frames = []
    for frame in range(6):
        camera.local.position = frame / 2, 1, 6
        camera.look_at((0, 0, 0))
        frames.append(np.array(canvas.draw()))
    return frames


if __name__ == "__main__":
    makers = shadowed_meshes, lines_points_and_text, volume
    np.savez(sys.argv[1], **{make.__name__: draw(make()) for make in makers})
