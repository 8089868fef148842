<?xml version="1.0"?>
<!-- A 2.2 kg quadruped that stands upright, with a hip and a knee on each leg. The knees point inwards. -->
<robot name="quadruped">
  <link name="torso">
    <inertial><origin xyz="0 0 0"/><mass value="1.4"/>
      <inertia ixx="0.0025783" iyy="0.010792" izz="0.012787" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0"/><geometry><box size="0.3 0.14 0.05"/></geometry></collision>
  </link>

  <joint name="hip0" type="revolute">
    <parent link="torso"/><child link="thigh0"/><origin xyz="0.14 -0.1 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="thigh0">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.14"/>
      <inertia ixx="0.00010962" iyy="0.00010962" izz="3.024e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.018" length="0.09"/></geometry></collision>
  </link>
  <joint name="knee0" type="revolute">
    <parent link="thigh0"/><child link="shin0"/><origin xyz="0 0 -0.09"/>
    <axis xyz="0 1 0"/><limit lower="-2.2" upper="0" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="shin0">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.05"/>
      <inertia ixx="3.75e-05" iyy="3.75e-05" izz="7.5e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.015" length="0.09"/></geometry></collision>
  </link>

  <joint name="hip1" type="revolute">
    <parent link="torso"/><child link="thigh1"/><origin xyz="-0.14 -0.1 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="thigh1">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.14"/>
      <inertia ixx="0.00010962" iyy="0.00010962" izz="3.024e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.018" length="0.09"/></geometry></collision>
  </link>
  <joint name="knee1" type="revolute">
    <parent link="thigh1"/><child link="shin1"/><origin xyz="0 0 -0.09"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="2.2" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="shin1">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.05"/>
      <inertia ixx="3.75e-05" iyy="3.75e-05" izz="7.5e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.015" length="0.09"/></geometry></collision>
  </link>

  <joint name="hip2" type="revolute">
    <parent link="torso"/><child link="thigh2"/><origin xyz="-0.14 0.1 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="thigh2">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.14"/>
      <inertia ixx="0.00010962" iyy="0.00010962" izz="3.024e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.018" length="0.09"/></geometry></collision>
  </link>
  <joint name="knee2" type="revolute">
    <parent link="thigh2"/><child link="shin2"/><origin xyz="0 0 -0.09"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="2.2" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="shin2">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.05"/>
      <inertia ixx="3.75e-05" iyy="3.75e-05" izz="7.5e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.015" length="0.09"/></geometry></collision>
  </link>

  <joint name="hip3" type="revolute">
    <parent link="torso"/><child link="thigh3"/><origin xyz="0.14 0.1 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="thigh3">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.14"/>
      <inertia ixx="0.00010962" iyy="0.00010962" izz="3.024e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.018" length="0.09"/></geometry></collision>
  </link>
  <joint name="knee3" type="revolute">
    <parent link="thigh3"/><child link="shin3"/><origin xyz="0 0 -0.09"/>
    <axis xyz="0 1 0"/><limit lower="-2.2" upper="0" effort="2.5" velocity="5.8"/>
  </joint>
  <link name="shin3">
    <inertial><origin xyz="0 0 -0.045"/><mass value="0.05"/>
      <inertia ixx="3.75e-05" iyy="3.75e-05" izz="7.5e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.045"/><geometry><capsule radius="0.015" length="0.09"/></geometry></collision>
  </link>
</robot>
