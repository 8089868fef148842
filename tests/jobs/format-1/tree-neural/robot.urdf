<robot name="creature">
  <link name="link.core">
    <inertial>
      <origin xyz="0.004591078474353352 0.025104778605874616 0.0032354230600613737" />
      <mass value="0.57025" />
      <inertia ixx="0.001524972842265819" ixy="-7.791412056115738e-05" ixz="-0.000131749460214818" iyy="0.001616451622399258" iyz="4.6318316527838634e-05" izz="0.0019453378007567039" />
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
      <origin xyz="0.076 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.076 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.076 0.063 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.076 0.063 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.076 0.0 0.0615" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.063 0.063" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.076 0.0 0.0615" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.06 0.063 0.063" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.06324999999999999 0.0 0.0" rpy="1.5707963267948966 -0.0 -1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.06324999999999999 0.0 0.0" rpy="1.5707963267948966 -0.0 -1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.076 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.076 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.076 0.04875" rpy="0.0 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.076 0.04875" rpy="0.0 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.076 -0.04875" rpy="3.141592653589793 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.076 -0.04875" rpy="3.141592653589793 -0.0 3.141592653589793" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <link name="link.dederilo">
    <inertial>
      <origin xyz="-0.08954385504201681 0.0 0.0" />
      <mass value="0.119" />
      <inertia ixx="3.697095833333333e-05" ixy="-1.3219727332436539e-21" ixz="1.3219727332436539e-21" iyy="0.00021174410967316615" iyz="8.094748381634594e-38" izz="0.00021266660967316615" />
    </inertial>
    <collision>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.069 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.069 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.063 0.06" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.11925000000000001 0.0 0.0" rpy="1.5707963267948966 -0.0 -1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.11925000000000001 0.0 0.0" rpy="1.5707963267948966 -0.0 -1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="dederilo" type="revolute">
    <parent link="link.core" />
    <child link="link.dederilo" />
    <origin xyz="-0.08199999999999999 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.zesopema">
    <inertial>
      <origin xyz="-0.028124999999999997 0.0 0.0" />
      <mass value="0.02225" />
      <inertia ixx="5.933333333333333e-06" ixy="0.0" ixz="0.0" iyy="3.618522135416666e-06" iyz="0.0" izz="3.618522135416666e-06" />
    </inertial>
    <collision>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="zesopema" type="revolute">
    <parent link="link.dederilo" />
    <child link="link.zesopema" />
    <origin xyz="-0.138 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 -1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.vubitete">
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
  <joint name="vubitete" type="revolute">
    <parent link="link.core" />
    <child link="link.vubitete" />
    <origin xyz="0.0 0.076 0.0675" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.vulorota">
    <inertial>
      <origin xyz="-0.02251132550335571 0.0 -0.10380390100671143" />
      <mass value="0.149" />
      <inertia ixx="0.00029426851502420653" ixy="0.0" ixz="-9.457500279205116e-05" iyy="0.0004107436834124196" iyz="0.0" izz="0.00017052362672154644" />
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
      <origin xyz="0.0 0.0 -0.069" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.069" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 -0.132" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 -0.132" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.05025 0.0 -0.132" rpy="-0.0 -1.5707963267948966 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.05025 0.0 -0.132" rpy="-0.0 -1.5707963267948966 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="vulorota" type="revolute">
    <parent link="link.core" />
    <child link="link.vulorota" />
    <origin xyz="0.0 0.076 -0.0675" rpy="0.0 0.0 0.0" />
    <axis xyz="-1.0 0.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.rutupivo">
    <inertial>
      <origin xyz="-0.08033125724217845 0.0 0.00678650057937428" />
      <mass value="0.21575" />
      <inertia ixx="0.0003672792490162708" ixy="0.0" ixz="-1.6591085213282168e-05" iyy="0.0005664196109335771" iyz="0.0" izz="0.00026530394525063974" />
    </inertial>
    <collision>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.069 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.069 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.11925000000000001 0.0 0.0" rpy="-0.0 -1.5707963267948966 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.11925000000000001 0.0 0.0" rpy="-0.0 -1.5707963267948966 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.069 0.0 0.05025" rpy="0.0 -0.0 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.069 0.0 0.05025" rpy="0.0 -0.0 0.0" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="-0.069 0.0 -0.063" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.069 0.0 -0.063" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.063 0.06 0.063" />
      </geometry>
    </visual>
  </link>
  <joint name="rutupivo" type="revolute">
    <parent link="link.vulorota" />
    <child link="link.rutupivo" />
    <origin xyz="-0.069 0.0 -0.132" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.rebuliko">
    <inertial>
      <origin xyz="-0.028124999999999997 0.0 0.0" />
      <mass value="0.02225" />
      <inertia ixx="5.933333333333333e-06" ixy="0.0" ixz="0.0" iyy="3.618522135416666e-06" iyz="0.0" izz="3.618522135416666e-06" />
    </inertial>
    <collision>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.028124999999999997 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.01875 0.04 0.04" />
      </geometry>
    </visual>
  </link>
  <joint name="rebuliko" type="revolute">
    <parent link="link.rutupivo" />
    <child link="link.rebuliko" />
    <origin xyz="-0.138 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.gatetavi">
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
  <joint name="gatetavi" type="revolute">
    <parent link="link.rutupivo" />
    <child link="link.gatetavi" />
    <origin xyz="-0.069 0.0 0.069" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
</robot>
