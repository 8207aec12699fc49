<?xml version="1.0"?>
<kickstart>
  <description>A node that runs work. The install listener supplies its attributes.</description>
  <main>
    <reboot/>
  </main>
</kickstart>
