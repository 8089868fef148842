"""A frame is one robot at one control tick, as a row of numbers."""

from evorobo.robot import Robot

# Where each value starts in a frame. From FEET come each leg's stance and then each foot's touch, and after them the
# joints' angles, speeds and torques, if recorded.
POSITION, ORIENTATION, SPIN, TORSO_DOWN, LEGS_TOUCH, OVERLAP, ENERGY, BLOWN_UP, FEET = 0, 3, 7, 10, 11, 12, 13, 14, 15
BLOW_UP_SPEED = 100.0  # rad/s. Clamping the speed instead would give evolution something to exploit.
STANCE_HEIGHT = 0.01  # Of the robot's size.


def frame_size(robot: Robot, joints: bool) -> int:
    return FEET + 2 * len(robot.legs) + (3 * len(robot.joints) if joints else 0)
