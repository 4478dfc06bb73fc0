// The lights around a subject, and its shadow.

import {
  type Box3,
  CanvasTexture,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PlaneGeometry,
  Vector3,
} from "three";

function lamp(colour: number, intensity: number, x: number, y: number, z: number): Object3D[] {
  const light = new DirectionalLight(colour, intensity);
  light.position.set(x, y, z);
  return [light, light.target];
}

export function skyLight(): Object3D {
  return new HemisphereLight(0xffffff, 0xc0b0a0, 2.2);
}

/** Children for the camera, so that every side of a subject is lit alike: a warm light in front, a cool one behind. */
export function cameraLights(): Object3D[] {
  return [...lamp(0xfff2e0, 2, -0.5, 0.7, 0.8), ...lamp(0xc8dcff, 1.6, 0.9, 0.3, -0.6)];
}

/** A soft dark spot on the ground. */
export class Shadow extends Mesh {
  constructor() {
    const size = 64;
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    const paint = canvas.getContext("2d");
    if (paint) {
      const spot = paint.createRadialGradient(size / 2, size / 2, 0, size / 2, size / 2, size / 2);
      spot.addColorStop(0, "#000a");
      spot.addColorStop(0.5, "#0005");
      spot.addColorStop(1, "#0000");
      paint.fillStyle = spot;
      paint.fillRect(0, 0, size, size);
    }
    const material = new MeshBasicMaterial({ map: new CanvasTexture(canvas), transparent: true, depthWrite: false });
    super(new PlaneGeometry().rotateX(-Math.PI / 2), material);
    this.renderOrder = -1;
  }

  placeBelow(bounds: Box3): void {
    const size = bounds.getSize(new Vector3());
    bounds.getCenter(this.position).setY(Math.min(bounds.min.y, 0));
    this.scale.set(Math.max(size.x, size.y / 2), 1, Math.max(size.z, size.y / 2)).multiplyScalar(1.5);
  }
}
