<?xml version="1.0"?>
<kickstart>
  <description>The machine that runs the head and installs the nodes. See site.example for its attributes.</description>
  <main>
    <reboot>--eject</reboot>
  </main>
</kickstart>
