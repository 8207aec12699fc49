<?xml version="1.0"?>
<kickstart>
  <description>Fetches Pintail from the head, and leaves the ticket and the script that joins with it.</description>
  <post arg="--erroronfail">
set -e
umask 022
<include file="report.xml" mode="xml"/>
trap 'echo "Pintail could not be installed" | report' ERR
echo "Installing Pintail" | report
if ! command -v java > /dev/null; then
    echo "There is no Java, which the agent needs: add AppStream to the distribution, or set appstream_url" | report
fi
archive=/var/lib/pintail-provision/pintail.tar.gz
mkdir -p /opt /usr/local/bin /var/lib/pintail-provision
curl --fail --silent --show-error --noproxy '*' --retry 10 --retry-connrefused --output "$archive" \
    "&provision_url;/pintail.tar.gz"
tar -xzf "$archive" -C /opt --no-same-owner
rm "$archive"
ln -sfn /opt/pintail/bin/ducc /usr/local/bin/ducc
<file name="/var/lib/pintail-provision/join-ticket" perms="600">&join_ticket;</file>
<file name="/usr/local/sbin/pintail-join" perms="755">
#!/bin/bash
# Joins this node to its cluster with the ticket that the install left, and starts the agent.
ticket=/var/lib/pintail-provision/join-ticket
log=/var/log/pintail-join.log
<include file="report.xml" mode="xml"/>
if [ ! -r "$ticket" ]; then
    echo "pintail-join: $ticket is gone, or you are not root" >&amp;2
    exit 1
fi
trap 'rm -f "$ticket"' EXIT
mode=--background
if [ -d /run/systemd/system ]; then
    mode=--systemd
fi
for pause in 0 2 5 15 30 60; do
    sleep "$pause"
    /opt/pintail/bin/ducc agent --join - --name "&hostname;" "$mode" &lt; "$ticket" > "$log" 2>&amp;1
    status=$?
    cat "$log"
    report &lt; "$log"
    if [ "$status" = 0 ]; then
        exit 0
    fi
done
<include file="report-failure.xml" mode="xml"/>
exit "$status"
</file>
echo "Pintail is installed, and will join at the first boot" | report
  </post>
</kickstart>
