"""Imports the request's "file", and exports it unedited as "saved". Replies with the armature's property "clips"."""

import bpy
import in_blender

request = in_blender.request()
in_blender.open_gltf(request["file"])
in_blender.save_glb(request["saved"])
armature = next(thing for thing in bpy.data.objects if thing.type == "ARMATURE")
in_blender.reply([clip.to_dict() for clip in armature["clips"]])
