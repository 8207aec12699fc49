<?xml version="1.0"?>
<kickstart>
  <description>DHCP from the head's generated file, names from /etc/hosts, and iPXE's loaders over TFTP.</description>
  <package>dnsmasq</package>
  <package>ipxe-bootimgs-x86</package>
  <post>
mkdir -p /var/lib/tftpboot
cp /usr/share/ipxe/undionly.kpxe /var/lib/tftpboot/undionly.kpxe
cp /usr/share/ipxe/ipxe-x86_64.efi /var/lib/tftpboot/ipxe.efi
<file name="/etc/pintail/provision/generated/dnsmasq.conf"/>
<file name="/etc/dnsmasq.d/pintail.conf">
interface=&install_interface;
enable-tftp
tftp-root=/var/lib/tftpboot
conf-file=/etc/pintail/provision/generated/dnsmasq.conf
</file>
<file name="/etc/systemd/system/dnsmasq.service.d/pintail.conf">
[Unit]
# It needs the install network's address, and restarts for each node that is discovered.
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0
</file>
systemctl enable dnsmasq
  </post>
</kickstart>
