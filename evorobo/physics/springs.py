"""How both engines step a joint's spring."""

from evorobo.robot import Array


def step_inertia(rotor: Array | float, stiffness: Array | float, dt: float) -> Array | float:
    """The rotor's, and what keeps a stiff spring stable.

    A spring pulls by the angle before a step, which loses no energy but blows up unless the inertia is over
    `stiffness * dt**2 / 4`. Adding twice that changes no motion that the step can resolve.
    """
    return rotor + stiffness * dt**2 / 2
