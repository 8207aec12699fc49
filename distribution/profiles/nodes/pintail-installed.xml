<?xml version="1.0"?>
<kickstart>
  <description>Has the head switch the boot action to the local disk. Without that the node would install for ever.</description>
  <post order="last" arg="--erroronfail">
<include file="report.xml" mode="xml"/>
echo "The install is complete" | report
curl --fail --silent --show-error --noproxy '*' --retry 10 --retry-connrefused --max-time 60 --output /dev/null \
    --header 'Content-Type: text/plain' --data-binary '' "&provision_url;/installed"
  </post>
</kickstart>
