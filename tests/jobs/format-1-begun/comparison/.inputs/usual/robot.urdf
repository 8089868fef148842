<robot name="hexapod">
  <link name="torso">
    <inertial>
      <origin xyz="0.0 0.0 0.0" />
      <mass value="1.6" />
      <inertia ixx="0.0055467" ixy="0.0" ixz="0.0" iyy="0.0078933" iyz="0.0" izz="0.013013" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.24 0.2 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.24 0.2 0.04" />
      </geometry>
    </visual>
  </link>
  <link name="coxa0">
    <inertial>
      <origin xyz="0.03 0.0 0.0" />
      <mass value="0.02" />
      <inertia ixx="1.3333e-06" ixy="0.0" ixz="0.0" iyy="6.6667e-06" iyz="0.0" izz="6.6667e-06" />
    </inertial>
    <collision>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="hip0" type="revolute">
    <parent link="torso" />
    <child link="coxa0" />
    <origin xyz="0.12 -0.06 0.0" rpy="0.0 0.0 -1.17809725" />
    <axis xyz="0.0 0.0 -1.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="femur0">
    <inertial>
      <origin xyz="0.0425 0.0 0.0" />
      <mass value="0.18" />
      <inertia ixx="1.2e-05" ixy="0.0" ixz="0.0" iyy="0.00011438" iyz="0.0" izz="0.00011438" />
    </inertial>
    <collision>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </visual>
  </link>
  <joint name="thigh0" type="revolute">
    <parent link="coxa0" />
    <child link="femur0" />
    <origin xyz="0.06 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="tibia0">
    <inertial>
      <origin xyz="0.0 0.0 -0.0725" />
      <mass value="0.06" />
      <inertia ixx="0.00010712" ixy="0.0" ixz="0.0" iyy="0.00010712" iyz="0.0" izz="4e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </visual>
  </link>
  <joint name="knee0" type="revolute">
    <parent link="femur0" />
    <child link="tibia0" />
    <origin xyz="0.085 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="coxa1">
    <inertial>
      <origin xyz="0.03 0.0 0.0" />
      <mass value="0.02" />
      <inertia ixx="1.3333e-06" ixy="0.0" ixz="0.0" iyy="6.6667e-06" iyz="0.0" izz="6.6667e-06" />
    </inertial>
    <collision>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="hip1" type="revolute">
    <parent link="torso" />
    <child link="coxa1" />
    <origin xyz="0.0 -0.1 0.0" rpy="0.0 0.0 -1.57079633" />
    <axis xyz="0.0 0.0 -1.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="femur1">
    <inertial>
      <origin xyz="0.0425 0.0 0.0" />
      <mass value="0.18" />
      <inertia ixx="1.2e-05" ixy="0.0" ixz="0.0" iyy="0.00011438" iyz="0.0" izz="0.00011438" />
    </inertial>
    <collision>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </visual>
  </link>
  <joint name="thigh1" type="revolute">
    <parent link="coxa1" />
    <child link="femur1" />
    <origin xyz="0.06 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="tibia1">
    <inertial>
      <origin xyz="0.0 0.0 -0.0725" />
      <mass value="0.06" />
      <inertia ixx="0.00010712" ixy="0.0" ixz="0.0" iyy="0.00010712" iyz="0.0" izz="4e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </visual>
  </link>
  <joint name="knee1" type="revolute">
    <parent link="femur1" />
    <child link="tibia1" />
    <origin xyz="0.085 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="coxa2">
    <inertial>
      <origin xyz="0.03 0.0 0.0" />
      <mass value="0.02" />
      <inertia ixx="1.3333e-06" ixy="0.0" ixz="0.0" iyy="6.6667e-06" iyz="0.0" izz="6.6667e-06" />
    </inertial>
    <collision>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="hip2" type="revolute">
    <parent link="torso" />
    <child link="coxa2" />
    <origin xyz="-0.12 -0.06 0.0" rpy="0.0 0.0 -1.96349541" />
    <axis xyz="0.0 0.0 -1.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="femur2">
    <inertial>
      <origin xyz="0.0425 0.0 0.0" />
      <mass value="0.18" />
      <inertia ixx="1.2e-05" ixy="0.0" ixz="0.0" iyy="0.00011438" iyz="0.0" izz="0.00011438" />
    </inertial>
    <collision>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </visual>
  </link>
  <joint name="thigh2" type="revolute">
    <parent link="coxa2" />
    <child link="femur2" />
    <origin xyz="0.06 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="tibia2">
    <inertial>
      <origin xyz="0.0 0.0 -0.0725" />
      <mass value="0.06" />
      <inertia ixx="0.00010712" ixy="0.0" ixz="0.0" iyy="0.00010712" iyz="0.0" izz="4e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </visual>
  </link>
  <joint name="knee2" type="revolute">
    <parent link="femur2" />
    <child link="tibia2" />
    <origin xyz="0.085 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="coxa3">
    <inertial>
      <origin xyz="0.03 0.0 0.0" />
      <mass value="0.02" />
      <inertia ixx="1.3333e-06" ixy="0.0" ixz="0.0" iyy="6.6667e-06" iyz="0.0" izz="6.6667e-06" />
    </inertial>
    <collision>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="hip3" type="revolute">
    <parent link="torso" />
    <child link="coxa3" />
    <origin xyz="-0.12 0.06 0.0" rpy="0.0 0.0 1.96349541" />
    <axis xyz="0.0 0.0 -1.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="femur3">
    <inertial>
      <origin xyz="0.0425 0.0 0.0" />
      <mass value="0.18" />
      <inertia ixx="1.2e-05" ixy="0.0" ixz="0.0" iyy="0.00011438" iyz="0.0" izz="0.00011438" />
    </inertial>
    <collision>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </visual>
  </link>
  <joint name="thigh3" type="revolute">
    <parent link="coxa3" />
    <child link="femur3" />
    <origin xyz="0.06 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="tibia3">
    <inertial>
      <origin xyz="0.0 0.0 -0.0725" />
      <mass value="0.06" />
      <inertia ixx="0.00010712" ixy="0.0" ixz="0.0" iyy="0.00010712" iyz="0.0" izz="4e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </visual>
  </link>
  <joint name="knee3" type="revolute">
    <parent link="femur3" />
    <child link="tibia3" />
    <origin xyz="0.085 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="coxa4">
    <inertial>
      <origin xyz="0.03 0.0 0.0" />
      <mass value="0.02" />
      <inertia ixx="1.3333e-06" ixy="0.0" ixz="0.0" iyy="6.6667e-06" iyz="0.0" izz="6.6667e-06" />
    </inertial>
    <collision>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="hip4" type="revolute">
    <parent link="torso" />
    <child link="coxa4" />
    <origin xyz="0.0 0.1 0.0" rpy="0.0 0.0 1.57079633" />
    <axis xyz="0.0 0.0 -1.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="femur4">
    <inertial>
      <origin xyz="0.0425 0.0 0.0" />
      <mass value="0.18" />
      <inertia ixx="1.2e-05" ixy="0.0" ixz="0.0" iyy="0.00011438" iyz="0.0" izz="0.00011438" />
    </inertial>
    <collision>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </visual>
  </link>
  <joint name="thigh4" type="revolute">
    <parent link="coxa4" />
    <child link="femur4" />
    <origin xyz="0.06 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="tibia4">
    <inertial>
      <origin xyz="0.0 0.0 -0.0725" />
      <mass value="0.06" />
      <inertia ixx="0.00010712" ixy="0.0" ixz="0.0" iyy="0.00010712" iyz="0.0" izz="4e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </visual>
  </link>
  <joint name="knee4" type="revolute">
    <parent link="femur4" />
    <child link="tibia4" />
    <origin xyz="0.085 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="coxa5">
    <inertial>
      <origin xyz="0.03 0.0 0.0" />
      <mass value="0.02" />
      <inertia ixx="1.3333e-06" ixy="0.0" ixz="0.0" iyy="6.6667e-06" iyz="0.0" izz="6.6667e-06" />
    </inertial>
    <collision>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.03 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.06" />
      </geometry>
    </visual>
  </link>
  <joint name="hip5" type="revolute">
    <parent link="torso" />
    <child link="coxa5" />
    <origin xyz="0.12 0.06 0.0" rpy="0.0 0.0 1.17809725" />
    <axis xyz="0.0 0.0 -1.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="femur5">
    <inertial>
      <origin xyz="0.0425 0.0 0.0" />
      <mass value="0.18" />
      <inertia ixx="1.2e-05" ixy="0.0" ixz="0.0" iyy="0.00011438" iyz="0.0" izz="0.00011438" />
    </inertial>
    <collision>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0425 0.0 0.0" rpy="0.0 1.57079633 0.0" />
      <geometry>
        <capsule radius="0.02" length="0.085" />
      </geometry>
    </visual>
  </link>
  <joint name="thigh5" type="revolute">
    <parent link="coxa5" />
    <child link="femur5" />
    <origin xyz="0.06 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
  <link name="tibia5">
    <inertial>
      <origin xyz="0.0 0.0 -0.0725" />
      <mass value="0.06" />
      <inertia ixx="0.00010712" ixy="0.0" ixz="0.0" iyy="0.00010712" iyz="0.0" izz="4e-06" />
    </inertial>
    <collision>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.0725" rpy="0.0 0.0 0.0" />
      <geometry>
        <capsule radius="0.025" length="0.145" />
      </geometry>
    </visual>
  </link>
  <joint name="knee5" type="revolute">
    <parent link="femur5" />
    <child link="tibia5" />
    <origin xyz="0.085 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.57" upper="1.57" effort="2.5" velocity="5.8" />
  </joint>
</robot>
