"""What an artist does in Blender. Each job opens a file or makes a cube, and saves a .glb."""

import bpy
import in_blender


def make_cube() -> None:
    """Red, 20 cm wide, and stretched to 1 m along Z from the origin."""
    in_blender.clear()
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.5))
    cube = bpy.context.object
    cube.scale = (0.2, 0.2, 1)
    paint = bpy.data.materials.new("Paint")
    paint.use_nodes = True
    paint.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (1, 0, 0, 1)
    cube.data.materials.append(paint)


for job in in_blender.request():
    bpy.context.scene.render.fps = job.get("fps", 24)
    if "open" in job:
        in_blender.open_gltf(job["open"])
    else:
        make_cube()
    in_blender.save_glb(job["save"])
