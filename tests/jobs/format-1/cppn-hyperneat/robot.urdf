<robot name="creature">
  <link name="link.core">
    <inertial>
      <origin xyz="0.009376873958911715 0.0 0.0" />
      <mass value="0.45024999999999993" />
      <inertia ixx="0.0006368162083333333" ixy="1.3219727332436539e-21" ixz="2.6439454664873077e-21" iyy="0.0008858546325334305" iyz="-8.09474838163459e-38" izz="0.0006154254658667636" />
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
      <origin xyz="0.06324999999999999 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.06324999999999999 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 0.04875" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.04875" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 -0.04875" rpy="3.141592653589793 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.04875" rpy="3.141592653589793 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <link name="link.yaw0.core-front">
    <inertial>
      <origin xyz="0.049218750000000006 0.0 0.0" />
      <mass value="0.089" />
      <inertia ixx="1.8048458333333337e-05" ixy="1.3219727332436539e-21" ixz="-1.3219727332436539e-21" iyy="5.052317350260419e-05" iyz="8.094748381634594e-38" izz="5.052317350260419e-05" />
    </inertial>
    <collision>
      <origin xyz="0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.05625000000000001 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.05625000000000001 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw0.core-front" type="revolute">
    <parent link="link.core" />
    <child link="link.yaw0.core-front" />
    <origin xyz="0.08199999999999999 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw1.core-front-front">
    <inertial>
      <origin xyz="0.049218750000000006 0.0 0.0" />
      <mass value="0.089" />
      <inertia ixx="1.8048458333333337e-05" ixy="1.3219727332436539e-21" ixz="-1.3219727332436539e-21" iyy="5.052317350260419e-05" iyz="8.094748381634594e-38" izz="5.052317350260419e-05" />
    </inertial>
    <collision>
      <origin xyz="0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.05625000000000001 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.05625000000000001 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw1.core-front-front" type="revolute">
    <parent link="link.yaw0.core-front" />
    <child link="link.yaw1.core-front-front" />
    <origin xyz="0.07500000000000001 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw2.core-front-front-front">
    <inertial>
      <origin xyz="0.028124999999999997 0.0 0.0" />
      <mass value="0.02225" />
      <inertia ixx="5.933333333333333e-06" ixy="0.0" ixz="0.0" iyy="3.618522135416666e-06" iyz="0.0" izz="3.618522135416666e-06" />
    </inertial>
    <collision>
      <origin xyz="0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw2.core-front-front-front" type="revolute">
    <parent link="link.yaw1.core-front-front" />
    <child link="link.yaw2.core-front-front-front" />
    <origin xyz="0.07500000000000001 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw0.core-top">
    <inertial>
      <origin xyz="0.0 0.0 0.049218750000000006" />
      <mass value="0.089" />
      <inertia ixx="5.052317350260419e-05" ixy="-8.117253081455639e-38" ixz="0.0" iyy="5.052317350260419e-05" iyz="0.0" izz="1.8048458333333337e-05" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 0.05625000000000001" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.05625000000000001" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw0.core-top" type="revolute">
    <parent link="link.core" />
    <child link="link.yaw0.core-top" />
    <origin xyz="0.0 0.0 0.0675" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw1.core-top-front">
    <inertial>
      <origin xyz="0.0 0.0 0.049218750000000006" />
      <mass value="0.089" />
      <inertia ixx="5.052317350260419e-05" ixy="-8.117253081455639e-38" ixz="0.0" iyy="5.052317350260419e-05" iyz="0.0" izz="1.8048458333333337e-05" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 0.05625000000000001" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.05625000000000001" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw1.core-top-front" type="revolute">
    <parent link="link.yaw0.core-top" />
    <child link="link.yaw1.core-top-front" />
    <origin xyz="0.0 0.0 0.07500000000000001" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw2.core-top-front-front">
    <inertial>
      <origin xyz="0.0 0.0 0.028124999999999997" />
      <mass value="0.02225" />
      <inertia ixx="3.618522135416666e-06" ixy="0.0" ixz="0.0" iyy="3.618522135416666e-06" iyz="0.0" izz="5.933333333333333e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw2.core-top-front-front" type="revolute">
    <parent link="link.yaw1.core-top-front" />
    <child link="link.yaw2.core-top-front-front" />
    <origin xyz="0.0 0.0 0.07500000000000001" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw0.core-bottom">
    <inertial>
      <origin xyz="0.0 0.0 -0.049218750000000006" />
      <mass value="0.089" />
      <inertia ixx="5.052317350260419e-05" ixy="-8.117253081455641e-38" ixz="2.6439454664873077e-21" iyy="5.052317350260419e-05" iyz="-1.6189496763269184e-37" izz="1.8048458333333337e-05" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 -0.05625000000000001" rpy="3.141592653589793 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.05625000000000001" rpy="3.141592653589793 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw0.core-bottom" type="revolute">
    <parent link="link.core" />
    <child link="link.yaw0.core-bottom" />
    <origin xyz="0.0 0.0 -0.0675" rpy="0.0 0.0 0.0" />
    <axis xyz="1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw1.core-bottom-front">
    <inertial>
      <origin xyz="0.0 0.0 -0.049218750000000006" />
      <mass value="0.089" />
      <inertia ixx="5.052317350260419e-05" ixy="-8.117253081455641e-38" ixz="2.6439454664873077e-21" iyy="5.052317350260419e-05" iyz="-1.6189496763269184e-37" izz="1.8048458333333337e-05" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 -0.05625000000000001" rpy="3.141592653589793 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.05625000000000001" rpy="3.141592653589793 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw1.core-bottom-front" type="revolute">
    <parent link="link.yaw0.core-bottom" />
    <child link="link.yaw1.core-bottom-front" />
    <origin xyz="0.0 0.0 -0.07500000000000001" rpy="0.0 0.0 0.0" />
    <axis xyz="1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.yaw2.core-bottom-front-front">
    <inertial>
      <origin xyz="0.0 0.0 -0.028124999999999997" />
      <mass value="0.02225" />
      <inertia ixx="3.618522135416666e-06" ixy="0.0" ixz="0.0" iyy="3.618522135416666e-06" iyz="0.0" izz="5.933333333333333e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.028124999999999997" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.04 0.04 0.01875" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw2.core-bottom-front-front" type="revolute">
    <parent link="link.yaw1.core-bottom-front" />
    <child link="link.yaw2.core-bottom-front-front" />
    <origin xyz="0.0 0.0 -0.07500000000000001" rpy="0.0 0.0 0.0" />
    <axis xyz="1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
</robot>
