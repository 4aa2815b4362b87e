<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-launchscope-recording">
    <comment>launchscope recording</comment>
    <icon name="launchscope"/>
    <glob pattern="*.lscope"/>
    <magic priority="60">
      <match type="string" offset="0" value="LSCOPE\r\n"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-launchscope-lesson">
    <comment>launchscope lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="launchscope"/>
    <glob pattern="*.lesson"/>
  </mime-type>
  <!-- As a kind of C++, it keeps the user's editor among its programs. -->
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
</mime-info>
