<mujoco model="dialects">
  <!-- No angle attribute, so angles are in degrees. -->
  <compiler autolimits="true"/>
  <default>
    <geom type="box" rgba="0.7 0.7 0.7 1"/>
    <site size="0.005"/>
    <default class="linkage">
      <joint axis="0 1 0" range="-120 120"/>
      <geom type="capsule" size="0.015"/>
      <site euler="0 15 40"/>
      <default class="rail">
        <joint type="slide" axis="2 0 1" range="-0.1 0.1"/>
      </default>
      <default class="offset">
        <joint pos="0.01 0 -0.03" ref="25"/>
      </default>
    </default>
    <default class="slab">
      <geom size="0.05 0.02 0.008" euler="12 -8 30"/>
      <default class="visual">
        <geom size="0.08 0.08 0.05" group="1" contype="0" conaffinity="0" rgba="1 1 1 0.1"/>
      </default>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1" group="1"/>
    <camera name="agentview" pos="1 0 0.8" xyaxes="0 1 0 -0.5 0 1"/>
    <body name="mast" pos="-0.4 0 0.1" euler="10 20 30" childclass="linkage">
      <joint name="mast_turn" axis="0 0 1" pos="0.02 0.01 0" ref="-40"/>
      <geom fromto="0 0 0 0 0 0.2"/>
      <site name="mast_default" pos="0 0 0.02"/>
      <body name="boom" pos="0 0 0.2" axisangle="1 2 2 50">
        <joint name="boom_slide" class="rail" ref="0.03"/>
        <joint name="boom_tilt" class="offset"/>
        <geom fromto="0 0 0 0.2 0 0.05"/>
        <site name="boom_span" type="capsule" fromto="0 0.01 0 0.2 0.03 0.05"/>
        <body name="wrist" pos="0.2 0 0.05" xyaxes="1 1 0 -1 2 0.5">
          <joint name="wrist_ball" type="ball" pos="0 0.01 0.02" range="0 120"/>
          <geom type="sphere" size="0.025"/>
          <body name="tool" pos="0 0 0.05" zaxis="1 -2 3" childclass="offset">
            <joint name="tool_flap"/>
            <geom type="cylinder" size="0.01 0.03"/>
            <site name="tool_tip" pos="0 0 0.03" euler="5 0 -70"/>
          </body>
        </body>
        <!-- Written after a child body, but numbered before that body's joints. -->
        <joint name="boom_roll" axis="1 0 0" pos="0 0.02 0"/>
      </body>
      <body name="vane" pos="0 0.05 0.1" quat="2 0 1 1">
        <geom size="0.01 0.04"/>
        <site name="vane_down" zaxis="0 0 -1"/>
      </body>
    </body>
    <body name="tray_1_main" pos="0 0 0.1" euler="0 0 90">
      <freejoint name="tray_1_joint0"/>
      <geom name="tray_1_g0" size="0.03 0.01" fromto="-0.06 -0.02 0 0.06 0.02 0.015"/>
      <site name="tray_1_corner" pos="0.05 0.02 0" axisangle="0 0 3 -135"/>
    </body>
    <body name="block_1_main" pos="0 0 0.2" childclass="slab">
      <joint name="block_1_joint0" type="free"/>
      <geom name="block_1_g0"/>
      <geom name="block_1_halo" class="visual"/>
      <body name="block_1_foot" pos="0.02 0 -0.01" euler="40 25 -60">
        <geom name="block_1_g1" size="0.02 0.005 0.005"/>
        <site name="block_1_mark" xyaxes="0 2 0 0 1 3"/>
      </body>
    </body>
  </worldbody>
</mujoco>
