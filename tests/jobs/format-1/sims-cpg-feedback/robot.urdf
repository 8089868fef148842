<robot name="creature">
  <link name="link.core">
    <inertial>
      <origin xyz="0.008101455110491132 0.0 0.00817123642091567" />
      <mass value="0.39823379625519995" />
      <inertia ixx="0.0004244427147495984" ixy="1.3219727332436539e-21" ixz="2.6362641270482556e-05" iyy="0.000752521029537434" iyz="8.094748381634594e-38" izz="0.0006909713200514324" />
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
      <origin xyz="-0.0675769 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.0461538 0.0592515 0.042768" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="-0.0675769 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.0461538 0.0592515 0.042768" />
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
  </link>
  <link name="link.dubodobu.front">
    <inertial>
      <origin xyz="0.08630350941084755 0.0 0.0" />
      <mass value="0.09698377472" />
      <inertia ixx="1.9665303991341057e-05" ixy="1.3219727332436539e-21" ixz="-1.3219727332436539e-21" iyy="0.00015199265068025755" iyz="8.094748381634594e-38" izz="0.00015202020143336364" />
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
      <origin xyz="0.063582 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.052164 0.035154000000000005 0.03456" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.063582 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.052164 0.035154000000000005 0.03456" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.108414 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.108414 0.0 0.0" rpy="1.5707963267948966 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="dubodobu.front" type="revolute">
    <parent link="link.core" />
    <child link="link.dubodobu.front" />
    <origin xyz="0.08199999999999999 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.rilovuza.front.front">
    <inertial>
      <origin xyz="0.049081716496642405 0.0 0.0" />
      <mass value="0.03769550207704208" />
      <inertia ixx="9.921033034447365e-06" ixy="0.0" ixz="0.0" iyy="3.908225341171431e-05" iyz="0.0" izz="3.780609453692429e-05" />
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
      <origin xyz="0.07927089000000001 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.08354178 0.032455080000000004 0.045219600000000006" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.07927089000000001 0.0 0.0" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.08354178 0.032455080000000004 0.045219600000000006" />
      </geometry>
    </visual>
  </link>
  <joint name="rilovuza.front.front" type="revolute">
    <parent link="link.dubodobu.front" />
    <child link="link.rilovuza.front.front" />
    <origin xyz="0.127164 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.dubodobu.top">
    <inertial>
      <origin xyz="0.0 0.0 0.08702079203203256" />
      <mass value="0.09752794179584001" />
      <inertia ixx="0.00015584637353843368" ixy="-8.117253081455639e-38" ixz="0.0" iyy="0.00015581562248029134" iyz="0.0" izz="1.985311734374678e-05" />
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
      <origin xyz="0.0 0.0 0.06416160000000001" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.035328 0.0359352 0.0533232" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.06416160000000001" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.035328 0.0359352 0.0533232" />
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.0 0.0 0.10957320000000002" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.10957320000000002" rpy="0.0 -0.0 1.5707963267948966" />
      <geometry>
        <capsule radius="0.0165" length="0.0375" />
      </geometry>
    </visual>
  </link>
  <joint name="dubodobu.top" type="revolute">
    <parent link="link.core" />
    <child link="link.dubodobu.top" />
    <origin xyz="0.0 0.0 0.0675" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
  <link name="link.rilovuza.top.front">
    <inertial>
      <origin xyz="0.0 0.0 0.05029715399524353" />
      <mass value="0.03874825393877605" />
      <inertia ixx="4.084815920935773e-05" ixy="0.0" ixz="0.0" iyy="4.22725571416543e-05" iyz="0.0" izz="1.0384245614785049e-05" />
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
      <origin xyz="0.0 0.0 0.080199132" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.046224480000000005 0.033176304000000004 0.085398264" />
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.0 0.0 0.080199132" rpy="0.0 0.0 0.0" />
      <geometry>
        <box size="0.046224480000000005 0.033176304000000004 0.085398264" />
      </geometry>
    </visual>
  </link>
  <joint name="rilovuza.top.front" type="revolute">
    <parent link="link.dubodobu.top" />
    <child link="link.rilovuza.top.front" />
    <origin xyz="0.0 0.0 0.12832320000000003" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
    <limit lower="-1.0471975511965976" upper="1.0471975511965976" effort="0.948" velocity="6.34" />
  </joint>
</robot>
