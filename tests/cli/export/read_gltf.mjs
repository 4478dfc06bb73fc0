// Reads glTF files with two programs that are not ours, and prints what they find as JSON.
//
//   node read_gltf.mjs NODE_MODULES validate FILE...         Khronos's validator: each file's errors and warnings
//   node read_gltf.mjs NODE_MODULES play FILE CLIP TIME...   three.js: bounds and nodes at each time; CLIP "" is rest

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const [modules, command, ...rest] = process.argv.slice(2);

/** @param {string} path */
const load = (path) => import(pathToFileURL(join(modules, path)).href);

/** @param {string[]} files */
async function validate(files) {
  const validator = await load("gltf-validator/module.mjs");
  const findings = [];
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(file)), {
      maxIssues: 0,
      /** @param {string} uri */
      externalResourceFunction: async (uri) =>
        new Uint8Array(readFileSync(join(dirname(file), decodeURIComponent(uri)))),
    });
    for (const { severity, code, pointer, message } of report.issues.messages) {
      if (severity <= 1)
        findings.push({ file, severity: severity === 0 ? "error" : "warning", code, pointer, message });
    }
  }
  return { files: files.length, findings };
}

/**
 * @param {string} file A .glb
 * @param {string} clipName
 * @param {number[]} times
 */
async function play(file, clipName, times) {
  const three = await load("three/build/three.module.js");
  const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
  // Node cannot decode images, and poses need none.
  const loader = new GLTFLoader().register(() => ({ name: "no_images", loadTexture: async () => new three.Texture() }));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");

  const mixer = new three.AnimationMixer(scene);
  const clip = clipName ? three.AnimationClip.findByName(animations, clipName) : null;
  if (clipName && !clip) throw new Error(`${file} has no clip ${clipName}`);
  const action = clip && mixer.clipAction(clip).setLoop(three.LoopOnce);
  if (action) action.clampWhenFinished = true;

  const poses = times.map((time) => {
    action?.reset().play();
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const bounds = new three.Box3().setFromObject(scene, true);
    /** @type {Record<string, number[]>} */
    const nodes = {};
    scene.traverse((/** @type {any} */ node) => {
      if (node.userData.name) nodes[node.userData.name] = node.getWorldPosition(new three.Vector3()).toArray();
    });
    return { bounds: bounds.isEmpty() ? null : [bounds.min.toArray(), bounds.max.toArray()], nodes };
  });
  return { duration: clip?.duration, poses };
}

const result = command === "validate" ? await validate(rest) : await play(rest[0], rest[1], rest.slice(2).map(Number));
console.log(JSON.stringify(result));
