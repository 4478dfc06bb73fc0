"""For the scripts that run_blender (blender.hpp) runs. Imports and exports use Blender's default settings."""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy

# Blender 3.4's importer uses this name, which Debian's NumPy lacks.
vars(numpy).setdefault("bool", bool)


def request() -> Any:  # noqa: ANN401
    return json.loads((Path(sys.argv[-1]) / "request.json").read_text(encoding="utf-8"))


def reply(answer: object) -> None:
    (Path(sys.argv[-1]) / "reply.json").write_text(json.dumps(answer), encoding="utf-8")


def clear() -> None:
    """Leaves an empty scene, and no data whose names the next import would have to avoid."""
    data = bpy.data
    kinds = [data.objects, data.meshes, data.armatures, data.actions, data.materials, data.images, data.cameras]
    data.batch_remove([block for kind in kinds for block in kind])


def open_gltf(path: str) -> None:
    """Replaces the scene with the file's."""
    clear()
    bpy.ops.import_scene.gltf(filepath=path)


def save_glb(path: str) -> None:
    bpy.ops.export_scene.gltf(filepath=path)


def scene_points() -> list[tuple[float, float, float]]:
    """Every vertex as it is posed, in Blender's space: metres, Z up."""
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [thing.evaluated_get(graph) for thing in bpy.context.scene.objects if thing.type == "MESH"]
    return [(mesh.matrix_world @ vertex.co)[:] for mesh in meshes for vertex in mesh.data.vertices]
