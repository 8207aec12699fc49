<?xml version="1.0"?>
<kickstart>
  <description>Erases install_disk, or else every disk, for one root file system.</description>
  <main>
    <ignoredisk cond="install_disk">--only-use=&install_disk;</ignoredisk>
    <zerombr/>
    <clearpart>--all --initlabel</clearpart>
    <reqpart>--add-boot</reqpart>
    <part>/ --fstype=xfs --size=4096 --grow</part>
    <bootloader>--timeout=1</bootloader>
  </main>
</kickstart>
