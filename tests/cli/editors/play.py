"""Plays clips one after another, as a user would choose them, and measures how far the vertices stray.

The request is a list of {"file", "moments": [{"clip", "time", "points"}]}, where the clip "" is the armature's
Rest Position. The reply has, for each file, the greatest distance at each moment.
"""

import math

import bpy
import in_blender
from mathutils import kdtree

Points = list[tuple[float, float, float]]


def farthest(points: Points, others: Points) -> float:
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return float(max(tree.find(point)[2] for point in points))


def choose(clip: str, time: float) -> None:
    scene = bpy.context.scene
    for armature in bpy.data.armatures:
        armature.pose_position = "POSE" if clip else "REST"
    for thing in scene.objects:
        if clip and thing.animation_data:
            thing.animation_data.action = thing.animation_data.nla_tracks[clip].strips[0].action
    part, frame = math.modf(time * scene.render.fps)
    scene.frame_set(int(frame), subframe=part)


def stray(clip: str, time: float, points: Points) -> float:
    choose(clip, time)
    found = in_blender.scene_points()
    return max(farthest(found, points), farthest(points, found))


distances = []
for job in in_blender.request():
    in_blender.open_gltf(job["file"])
    distances.append([stray(**moment) for moment in job["moments"]])
in_blender.reply(distances)
