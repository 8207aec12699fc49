<?xml version="1.0"?>
<kickstart>
  <description>Keeps each node's log in /var/log/nodes, under the address that it came from.</description>
  <package>rsyslog</package>
  <package>logrotate</package>
  <post>
mkdir -p /var/log/nodes
<file name="/etc/rsyslog.d/pintail-receive.conf">
module(load="imtcp" MaxSessions="4096")
template(name="PintailNodeLog" type="string" string="/var/log/nodes/%fromhost-ip%.log")
ruleset(name="pintail-nodes") {
    action(type="omfile" dynaFile="PintailNodeLog" dynaFileCacheSize="256")
}
input(type="imtcp" port="514" ruleset="pintail-nodes")
</file>
<file name="/etc/logrotate.d/pintail-nodes">
/var/log/nodes/*.log {
    weekly
    rotate 4
    missingok
    sharedscripts
    postrotate
        systemctl kill --signal=HUP rsyslog.service || true
    endscript
}
</file>
  </post>
  <boot gen="cloud-init">
systemctl restart rsyslog
  </boot>
</kickstart>
