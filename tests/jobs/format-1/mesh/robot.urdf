<robot name="snake">
  <link name="head">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.15" />
      <inertia ixx="6.5e-05" ixy="0.0" ixz="0.0" iyy="6.5e-05" iyz="0.0" izz="9e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 -0.0 0.0" />
      <geometry>
        <mesh filename="meshes/3c4e0b8370d4.obj" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 -0.0 0.0" />
      <geometry>
        <mesh filename="meshes/3c4e0b8370d4.obj" />
      </geometry>
    </visual>
  </link>
  <link name="segment0">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="pitch0" type="revolute">
    <parent link="head" />
    <child link="segment0" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment1">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw0" type="revolute">
    <parent link="segment0" />
    <child link="segment1" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment2">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="pitch1" type="revolute">
    <parent link="segment1" />
    <child link="segment2" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment3">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw1" type="revolute">
    <parent link="segment2" />
    <child link="segment3" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment4">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="pitch2" type="revolute">
    <parent link="segment3" />
    <child link="segment4" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment5">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw2" type="revolute">
    <parent link="segment4" />
    <child link="segment5" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment6">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="pitch3" type="revolute">
    <parent link="segment5" />
    <child link="segment6" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
  <link name="segment7">
    <inertial>
      <origin xyz="-0.045 0.0 0.0" />
      <mass value="0.12" />
      <inertia ixx="4.1e-05" ixy="0.0" ixz="0.0" iyy="5.2e-05" iyz="0.0" izz="6.1e-05" />
    </inertial>
    <collision>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.045 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.05 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="yaw3" type="revolute">
    <parent link="segment6" />
    <child link="segment7" />
    <origin xyz="-0.09 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-0.8" upper="0.8" effort="0.948" velocity="6.34" />
  </joint>
</robot>
