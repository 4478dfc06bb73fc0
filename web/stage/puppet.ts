// Joins a clip, a body and what it wears, by the rule of docs/catalogue.md: a node takes the world matrix of the node
// of that name in the file that it follows.

import { type AnimationClip, AnimationMixer, Box3, Group, Matrix4, type Object3D } from "three";

export interface Motion {
  skeleton: Object3D;
  animation: AnimationClip;
}

export interface Worn {
  model: Object3D;
  /** The bone that holds it, if it is a weapon. */
  hand?: string;
}

/** three.js changes the names of nodes, and keeps the file's here. */
function nameOf(node: Object3D): string | undefined {
  return node.userData["name"] as string | undefined;
}

function nodesByName(model: Object3D | undefined): Map<string | undefined, Object3D> {
  const nodes = new Map<string | undefined, Object3D>();
  model?.traverse((node) => nodes.set(nameOf(node), node));
  nodes.delete(undefined);
  return nodes;
}

/** A node and its leader share one matrix, so nothing is copied while a clip plays. */
function follow(model: Object3D, leaders: Map<string | undefined, Object3D | undefined>): void {
  model.traverse((node) => {
    const leader = leaders.get(nameOf(node));
    node.matrixWorldAutoUpdate = !leader;
    node.matrixWorld = leader?.matrixWorld ?? new Matrix4();
  });
}

export class Puppet {
  /** Leaders come before those that follow them, and so are brought up to date first. */
  readonly root = new Group();
  /** In seconds; 0 with no clip. */
  readonly duration: number;
  readonly #mixer: AnimationMixer | undefined;

  constructor(body: Object3D, worn: Worn[], motion?: Motion) {
    this.duration = motion?.animation.duration ?? 0;
    if (motion) {
      this.root.add(motion.skeleton);
      this.#mixer = new AnimationMixer(motion.skeleton);
      this.#mixer.clipAction(motion.animation).play();
    }
    follow(body, nodesByName(motion?.skeleton));
    this.root.add(body);
    const bones = nodesByName(body);
    for (const { model, hand } of worn) {
      // Some costumes have no bone to hold a weapon with.
      if (hand !== undefined && !bones.has(hand)) continue;
      follow(model, hand === undefined ? bones : new Map([["grip", bones.get(hand)]]));
      this.root.add(model);
    }
  }

  pose(seconds: number): void {
    this.#mixer?.setTime(seconds);
    this.root.updateMatrixWorld(true);
  }

  /** Around the vertices as they are posed. Without `exact`, around the boxes of the meshes, which is quicker. */
  bounds(exact: boolean): Box3 {
    return new Box3().setFromObject(this.root, exact);
  }
}
