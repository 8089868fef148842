<robot name="creature">
  <link name="link.core">
    <inertial>
      <origin xyz="0.0 -1.734723475976807e-18 0.0" />
      <mass value="0.38349999999999995" />
      <inertia ixx="0.0008415050833333331" ixy="-2.6439454664873077e-21" ixz="-1.6189496763269188e-37" iyy="0.00026425108333333325" iyz="0.0" izz="0.0009315259166666663" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.089 0.089 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.089 0.089 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.06324999999999999 0.0" rpy="1.5707963267948966 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.06324999999999999 0.0" rpy="1.5707963267948966 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 -0.06324999999999999 0.0" rpy="1.5707963267948966 -0.0 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 -0.06324999999999999 0.0" rpy="1.5707963267948966 -0.0 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <link name="link.zuvoloke.0-left">
    <inertial>
      <origin xyz="0.0 0.08954385504201681 0.0" />
      <mass value="0.119" />
      <inertia ixx="0.00021174410967316615" ixy="-2.6439454664873077e-21" ixz="-1.6189496763269188e-37" iyy="3.697095833333333e-05" iyz="-1.3219727332436539e-21" izz="0.00021266660967316615" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.069 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.069 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.11925000000000001 0.0" rpy="1.5707963267948966 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.11925000000000001 0.0" rpy="1.5707963267948966 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="zuvoloke.0-left" type="revolute">
    <parent link="link.core" />
    <child link="link.zuvoloke.0-left" />
    <origin xyz="0.0 0.08199999999999999 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.zuvoloke.1-left">
    <inertial>
      <origin xyz="0.0 0.05159389952153112 0.0" />
      <mass value="0.05225" />
      <inertia ixx="4.3885252847139186e-05" ixy="0.0" ixz="0.0" iyy="2.485583333333333e-05" iyz="0.0" izz="4.4807752847139196e-05" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.06900000000000003 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.06900000000000003 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="zuvoloke.1-left" type="revolute">
    <parent link="link.zuvoloke.0-left" />
    <child link="link.zuvoloke.1-left" />
    <origin xyz="0.0 0.138 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.zuvoloke.0-right">
    <inertial>
      <origin xyz="0.0 -0.08954385504201681 0.0" />
      <mass value="0.119" />
      <inertia ixx="0.00021174410967316615" ixy="0.0" ixz="0.0" iyy="3.697095833333333e-05" iyz="1.3219727332436539e-21" izz="0.00021266660967316615" />
    </inertial>
    <collision>
      <origin xyz="0.0 -0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 -0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 -0.069 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 -0.069 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 -0.11925000000000001 0.0" rpy="1.5707963267948966 -0.0 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 -0.11925000000000001 0.0" rpy="1.5707963267948966 -0.0 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="zuvoloke.0-right" type="revolute">
    <parent link="link.core" />
    <child link="link.zuvoloke.0-right" />
    <origin xyz="0.0 -0.08199999999999999 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.zuvoloke.1-right">
    <inertial>
      <origin xyz="0.0 -0.05159389952153112 0.0" />
      <mass value="0.05225" />
      <inertia ixx="4.3885252847139186e-05" ixy="0.0" ixz="0.0" iyy="2.485583333333333e-05" iyz="0.0" izz="4.4807752847139196e-05" />
    </inertial>
    <collision>
      <origin xyz="0.0 -0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 -0.028124999999999997 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.01875 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 -0.06900000000000003 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 -0.06900000000000003 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="zuvoloke.1-right" type="revolute">
    <parent link="link.zuvoloke.0-right" />
    <child link="link.zuvoloke.1-right" />
    <origin xyz="0.0 -0.138 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
</robot>
