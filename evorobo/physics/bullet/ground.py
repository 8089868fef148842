"""The terrain as PyBullet bodies."""

import numpy as np

from evorobo.physics.bullet.client import Client
from evorobo.robot import Array, Box, Flat, Robot, Rough, Steps, World
from evorobo.robot.world import TILE

FAR, DEPTH = 1000.0, 10.0  # How far the ground reaches to each side, and down.


class Ground:
    def __init__(self, client: Client, world: World, robot: Robot) -> None:
        self.client, self.terrain = client, world.terrain
        self.bodies: list[int] = []
        match world.terrain:
            case Flat() if any(isinstance(shape, Box) for link in robot.links[1:] for shape in link.shapes):
                # On a plane a box lands one corner at a time, which kicks it sideways. On a box it lands square.
                self._slab(-FAR, 2 * FAR, 0.0)
            case Flat():
                self._add(client.createCollisionShape(client.GEOM_PLANE), (0, 0, 0))  # Faster.
            case Steps() as stairs:
                self._slab(-FAR, 2 * FAR, 0.0)
                for n in range(stairs.count):
                    # Each block runs on under the next, which leaves no seam for a foot to catch on.
                    length = FAR if n == stairs.count - 1 else 2 * stairs.run
                    self._slab(stairs.start + n * stairs.run, length, (n + 1) * stairs.rise)
            case Rough() as rough:
                heights = np.pad(np.tile(rough.grid()[:-1, :-1], (2, 2)), (0, 1), mode="wrap")
                field = client.createCollisionShape(
                    client.GEOM_HEIGHTFIELD,
                    meshScale=(rough.spacing, rough.spacing, 1),
                    heightfieldData=heights.ravel().tolist(),
                    numHeightfieldRows=len(heights),
                    numHeightfieldColumns=len(heights),
                )
                self._add(field, (0, 0, (heights.min() + heights.max()) / 2))  # PyBullet centres it on all three axes.
        for body in self.bodies:
            client.changeDynamics(body, -1, lateralFriction=world.friction)

    def _slab(self, start: float, length: float, top: float) -> None:
        box = self.client.createCollisionShape(self.client.GEOM_BOX, halfExtents=(length / 2, FAR, DEPTH / 2))
        self._add(box, (start + length / 2, 0, top - DEPTH / 2))

    def _add(self, shape: int, position: tuple[float, float, float]) -> None:
        self.bodies.append(self.client.createMultiBody(0, shape, basePosition=position))

    def is_within(self, distance: float, body: int, link: int) -> bool:
        """Whether any of the ground is so near to this link."""
        client, parts = self.client, self.bodies
        if len(parts) > 1:  # To ask each stair would cost more than the step.
            low, high = client.getAABB(body, link)
            around = client.getOverlappingObjects(np.subtract(low, distance), np.add(high, distance)) or ()
            parts = [part for part, _ in around if part != body]
        return any(client.getClosestPoints(body, part, distance, link) for part in parts)

    def follow(self, position: Array) -> None:
        """Rough ground repeats, so moving it by whole tiles makes it endless."""
        if isinstance(self.terrain, Rough):
            tile = TILE * self.terrain.spacing
            now, upright = self.client.getBasePositionAndOrientation(self.bodies[0])
            wanted = np.round(position[:2] / tile) * tile
            if np.abs(wanted - now[:2]).max() > tile / 2:
                self.client.resetBasePositionAndOrientation(self.bodies[0], (*wanted, now[2]), upright)
