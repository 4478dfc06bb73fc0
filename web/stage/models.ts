// Loads the site's glTF files, and gives them materials that look like the game's.

import {
  LoadingManager,
  type Material,
  Mesh,
  MeshLambertMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  type Object3D,
  SkinnedMesh,
  Texture,
} from "three";
import { type GLTF, GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { fetchFile, locate } from "../site.ts";
import { folderOf } from "../words.ts";

const ANISOTROPY = 4;

// The game adds a sphere map where the gloss mask allows. Soft bands of light stand in for that picture.
const SHINE_SHADER = `
  vec3 mirrored = reflect(normalize(-vViewPosition), normal);
  float band = pow(0.5 + 0.5 * sin(3.5 * mirrored.x + 4.5 * mirrored.y), 2.0);
  outgoingLight += shine * specularStrength * (0.15 + band) * (0.9 * diffuseColor.rgb + 0.2 * specularStrength);`;

export interface Model {
  file: GLTF;
  /** From 0 to 1. Its materials read it. */
  shine: { value: number };
}

function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((node) => {
    if (node instanceof Mesh) meshes.push(node as Mesh);
  });
  return meshes;
}

function matte(source: Material, shine: Model["shine"]): Material {
  if (!(source instanceof MeshStandardMaterial)) return source;
  const { color, map, side, transparent, opacity, alphaTest, depthWrite, vertexColors, flatShading } = source;
  const material = new MeshLambertMaterial({ color, map, side, transparent, opacity, alphaTest, depthWrite });
  material.setValues({ vertexColors, flatShading });
  if (map) map.anisotropy = ANISOTROPY;
  if (source.userData["shine"]) {
    material.specularMap = source instanceof MeshPhysicalMaterial ? source.clearcoatMap : null;
    material.onBeforeCompile = (shader) => {
      shader.uniforms["shine"] = shine;
      const fragment = shader.fragmentShader.replace("#include <envmap_fragment>", SHINE_SHADER);
      shader.fragmentShader = `uniform float shine;\n${fragment}`;
    };
  }
  return material;
}

export async function loadModel(name: string): Promise<Model> {
  const manager = new LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : locate(url)));
  const bytes = await (await fetchFile(name)).arrayBuffer();
  const file = await new GLTFLoader(manager).parseAsync(bytes, `${folderOf(name)}/`);

  const shine = { value: 0 };
  const materials = new Map<Material, Material>();
  for (const mesh of meshesOf(file.scene)) {
    const source = mesh.material as Material;
    mesh.material = materials.get(source) ?? matte(source, shine);
    materials.set(source, mesh.material);
    // Its bounds are those of one pose.
    if (mesh instanceof SkinnedMesh) mesh.frustumCulled = false;
  }
  return { file, shine };
}

/** Frees what the graphics card holds of it. */
export function unload(model: Model): void {
  for (const mesh of meshesOf(model.file.scene)) {
    const material = mesh.material as Material;
    for (const member of Object.values(material)) {
      if (member instanceof Texture) member.dispose();
    }
    material.dispose();
    mesh.geometry.dispose();
    if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
  }
}
