"""A robot's TOML file, which says what URDF cannot and overrides what evorobo would assume."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from evorobo.errors import InputError
from evorobo.robot.model import NO_SERVO, Joint, Mount, Spring
from evorobo.settings import Settings

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]


class ServoNotes(Settings):
    max_torque: float | None = Field(None, ge=0)
    max_speed: float | None = Field(None, gt=0)
    gain: float | None = Field(None, gt=0, le=100)
    rotor_inertia: float | None = Field(None, ge=0)
    damping: float | None = Field(None, ge=0)
    friction: float | None = Field(None, ge=0)
    lower: float | None = None
    upper: float | None = None

    @model_validator(mode="after")
    def _limits_pair_up(self) -> Self:
        if (self.lower is None) != (self.upper is None):
            raise InputError("give both lower and upper, or neither")
        return self


class JointNotes(ServoNotes):
    rest: float | None = None
    passive: bool | None = None
    stiffness: float | None = Field(None, ge=0)
    neutral: float | None = None
    hits_parent: bool | None = None
    hits_grandparent: bool | None = None
    id: int | None = Field(None, ge=0, lt=2**31)
    sign: Literal[1, -1] = 1
    zero: float = Field(0.0, ge=-7, le=7)  # Radians, so that degrees are refused.

    @field_validator("sign", mode="before")
    @classmethod
    def _sign_in_quotes(cls, value: Any) -> Any:
        """Every other number may be written in quotes."""
        return {"1": 1, "+1": 1, "-1": -1}.get(value.strip(), value) if isinstance(value, str) else value

    @property
    def mount(self) -> Mount:
        return Mount(self.id, self.sign, self.zero)

    def applied(self, joint: Joint, home: float | None = None) -> Joint:
        """`home` is its angle in the pose that the robot's file gives."""

        def given(*keys: str) -> dict[str, Any]:
            return self.model_dump(include=set(keys), exclude_none=True)

        passive = self.max_torque == 0 or (joint.passive if self.passive is None else self.passive)
        servo = NO_SERVO if passive or joint.mimic else joint.servo
        servo = replace(servo, **given("gain", *["max_torque", "max_speed"] * (not (passive or joint.mimic))))
        joint = replace(joint, servo=servo, mount=self.mount, spring=joint.spring._replace(**given(*Spring._fields)))
        joint = replace(joint, passive=passive, **given("lower", "upper", "rotor_inertia", "damping", "friction"))
        joint = replace(joint, **given("hits_parent", "hits_grandparent"))
        usual = joint.spring.neutral * passive if home is None else home
        rest = min(max(usual, joint.lower), joint.upper) if self.rest is None else self.rest
        if not (joint.lower <= rest <= joint.upper or joint.mimic):
            raise InputError(f"joint {joint.name!r}: rest must lie within its limits, {joint.lower} to {joint.upper}")
        return replace(joint, rest=rest)


class LegNotes(Settings):
    foot: str
    swing: dict[str, float] | None = None
    lift: dict[str, float] | None = None


class RobotNotes(Settings):
    up: Axis | None = None
    forward: Axis | None = None
    height: float = Field(0.0, ge=0, le=10)
    repair: bool = True
    arguments: dict[str, str | bool | int | float] = Field(default_factory=dict)  # Of a xacro template.
    scale: float | None = Field(None, ge=1e-6, le=1e6)
    mass: float | None = Field(None, gt=0)
    masses: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    servos: ServoNotes = ServoNotes()
    joints: dict[str, JointNotes] = Field(default_factory=dict)
    legs: tuple[LegNotes, ...] | None = None

    @model_validator(mode="before")
    @classmethod
    def _stored_by_first_release(cls, values: Any) -> Any:
        """Version 0.1.0 repaired nothing. It stored exactly these keys, and its runs must keep their robots."""
        joints = values.get("joints") if set(values) == {"joints", "legs"} else None
        keys = {"rest", "gain", "rotor_inertia", "hits_parent"}
        is_stored = (
            isinstance(joints, dict) and joints and all(isinstance(j, dict) and set(j) >= keys for j in joints.values())
        )
        return values | {"repair": False} if is_stored else values

    def of_joint(self, name: str) -> JointNotes:
        own = self.joints.get(name, JointNotes())
        powered = {"passive": False} if own.max_torque else {}
        given = self.servos.model_dump(exclude_none=True) | powered | own.model_dump(exclude_none=True)
        return own.model_copy(update=given)
