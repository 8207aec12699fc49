<?xml version="1.0"?>
<kickstart>
  <description>Forwards the system's log to the head. While the head is away, lines queue and then are dropped.</description>
  <package>rsyslog</package>
  <post>
<file name="/etc/rsyslog.d/pintail-forward.conf">
*.info action(type="omfwd" target="&head_address;" port="514" protocol="tcp" action.resumeRetryCount="-1"
              queue.type="LinkedList" queue.size="10000" queue.timeoutEnqueue="0")
</file>
  </post>
  <boot gen="cloud-init">
systemctl restart rsyslog
  </boot>
</kickstart>
