<?xml version="1.0"?>
<kickstart>
  <description>A fixed address on the install network, which the firewall trusts.</description>
  <main>
    <network>--hostname=&head_name;.&domain;</network>
    <firewall>--enabled --ssh</firewall>
  </main>
  <post arg="--erroronfail">
set -e
network="&network;"
address="&head_address;/${network#*/}"
interface="&install_interface;"
<file name="/etc/NetworkManager/system-connections/pintail.nmconnection" perms="600" vars="expanded">
[connection]
id=pintail
type=ethernet
interface-name=$interface
autoconnect-priority=100
zone=trusted

[ipv4]
method=manual
address1=$address

[ipv6]
method=link-local
</file>
<file name="/etc/hosts" mode="append">
&head_address; &head_name;.&domain; &head_name;
</file>
  </post>
  <boot gen="cloud-init">
nmcli connection reload
nmcli connection up pintail
  </boot>
</kickstart>
