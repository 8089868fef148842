// A robot in three.js, posed by a recorded motion.

import { bodies, motions, unpack } from "./data.js";
import * as three from "../three/three.min.js";

const upright = (geometry) => geometry.rotateX(Math.PI / 2); // Round shapes lie along z, not y.
const GEOMETRIES = {
  box: ({ half: [x, y, z] }) => new three.RoundedBoxGeometry(2 * x, 2 * y, 2 * z, 2, 0.12 * Math.min(x, y, z)),
  sphere: ({ half: [radius] }) => new three.SphereGeometry(radius, 20, 14),
  cylinder: ({ half: [radius, , z] }) => upright(new three.CylinderGeometry(radius, radius, 2 * z, 24)),
  capsule: ({ half: [radius, , z] }) => upright(new three.CapsuleGeometry(radius, 2 * (z - radius), 8, 20)),
  mesh: ({ triangles }) => {
    const hull = new three.BufferGeometry().setAttribute("position", new three.Float32BufferAttribute(triangles, 3));
    hull.computeVertexNormals();
    return hull;
  },
};
const paints = {};

function solid(shape, color, depth) {
  paints[color] ??= new three.MeshStandardMaterial({ color, roughness: 0.55 });
  const mesh = new three.Mesh(GEOMETRIES[shape.kind](shape), paints[color]);
  mesh.position.fromArray(shape.position);
  mesh.quaternion.fromArray(shape.quaternion);
  if (depth % 2) mesh.scale.set(0.97, 0.97, 0.99); // Links that share a surface at their joint would flicker.
  mesh.castShadow = true;
  return mesh;
}

export class Puppet {
  constructor(number) {
    this.motion = motions[number];
    this.body = bodies[this.motion.body];
    this.frames = unpack(this.motion.frames); // The torso's position and quaternion, and then each joint's angle.
    this.seconds = (this.frames.length - 1) / this.motion.rate;
    this.links = [];
    for (const link of this.body.links) {
      const group = new three.Group();
      group.userData.depth = (this.links[link.parent]?.userData.depth ?? -1) + 1;
      link.shapes.forEach((shape) => group.add(solid(shape, link.colour, group.userData.depth)));
      this.links[link.parent]?.add(group);
      this.links.push(group);
    }
    this.torso = this.links[0];
  }

  pose(time) {
    const frame = between(this.frames, time * this.motion.rate, blendFrames);
    this.torso.position.fromArray(frame);
    this.torso.quaternion.fromArray(frame, 3).normalize();
    this.body.links.slice(1).forEach((link, joint) => {
      const [axis, angle, group] = [new three.Vector3(...link.axis), frame[7 + joint], this.links[joint + 1]];
      group.position.fromArray(link.position);
      group.quaternion.fromArray(link.quaternion);
      if (link.slides) group.translateOnAxis(axis, angle);
      else group.rotateOnAxis(axis, angle);
    });
    return this;
  }

  /** Of its present pose, in metres. */
  get travelled() {
    const [x, y] = [this.torso.position.x - this.frames[0][0], this.torso.position.y - this.frames[0][1]];
    return this.motion.inAnyDirection ? Math.hypot(x, y) : x;
  }

  get bounds() {
    return new three.Box3().setFromObject(this.torso);
  }
}

/** The value at a fractional index, which stays at the last beyond the end. */
export function between(values, index, blend) {
  const first = Math.min(Math.floor(index), values.length - 1);
  return blend(values[first], values[first + 1] ?? values[first], index % 1);
}

function blendFrames(a, b, share) {
  const isTurn = (n) => n >= 3 && n < 7;
  const sign = Math.sign(a.reduce((sum, value, n) => sum + isTurn(n) * value * b[n], 0)); // q and -q are one rotation.
  return a.map((value, n) => value + share * ((isTurn(n) ? sign : 1) * b[n] - value));
}
