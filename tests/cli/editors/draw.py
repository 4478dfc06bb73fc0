"""Draws the colours of glTF files' surfaces, from where `granary render --yaw 0` stands.

The request is a list of {"file", "picture", "side", "pitch"}.
"""

import math

import bpy
import in_blender
import numpy
from mathutils import Euler, Vector

FIELD_OF_VIEW = math.radians(30)
FILL = 0.92
CLEARANCE = 1.25


def place_camera(pitch: float) -> None:
    turn = Euler((math.radians(90 - pitch), 0, 0))
    axes = turn.to_matrix()
    points = numpy.array(in_blender.scene_points())
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    seen = (points - centre) @ numpy.array(axes)
    slope = math.tan(FIELD_OF_VIEW / 2) * FILL
    ahead = (slope * seen[:, 2:] + seen[:, :2]).max(axis=0)
    behind = (slope * seen[:, 2:] - seen[:, :2]).max(axis=0)
    distance = max((ahead + behind).max() / (2 * slope), seen[:, 2].max() * CLEARANCE)

    camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    camera.data.angle = FIELD_OF_VIEW
    camera.data.clip_end = 100 * distance
    camera.rotation_euler = turn
    camera.location = Vector(centre) + axes @ Vector((*(ahead - behind) / 2, distance))
    bpy.context.scene.collection.objects.link(camera)
    bpy.context.scene.camera = camera


def show_surface_colours() -> None:
    """Has Cycles add what each material reflects to what it gives off, which needs no lamp."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples = 4
    scene.cycles.max_bounces = 0
    scene.cycles.use_denoising = False
    scene.cycles.use_adaptive_sampling = False
    scene.cycles.filter_width = 1
    bpy.context.view_layer.use_pass_diffuse_color = True
    bpy.context.view_layer.use_pass_emit = True

    scene.use_nodes = True
    nodes, links = scene.node_tree.nodes, scene.node_tree.links
    passes = nodes["Render Layers"].outputs
    total = nodes.new("CompositorNodeMixRGB")
    total.blend_type = "ADD"
    links.new(passes["DiffCol"], total.inputs[1])
    links.new(passes["Emit"], total.inputs[2])
    links.new(total.outputs[0], nodes["Composite"].inputs["Image"])
    links.new(passes["Alpha"], nodes["Composite"].inputs["Alpha"])


show_surface_colours()
for job in in_blender.request():
    in_blender.open_gltf(job["file"])
    place_camera(job["pitch"])
    render = bpy.context.scene.render
    render.resolution_x = render.resolution_y = job["side"]
    render.filepath = job["picture"]
    bpy.ops.render.render(write_still=True)
