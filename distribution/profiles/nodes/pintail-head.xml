<?xml version="1.0"?>
<kickstart>
  <description>Installs Pintail from pintail_url, and starts the head at the first boot.</description>
  <post arg="--erroronfail">
set -e
umask 022
archive=/var/lib/pintail-provision/pintail.tar.gz
mkdir -p /opt/pintail /var/lib/pintail-provision
curl --fail --silent --show-error --location --retry 5 --output "$archive" --url "&pintail_url;"
sha256="<var name="pintail_sha256"/>"
if [ -n "$sha256" ]; then
    echo "$sha256  $archive" | sha256sum --check --quiet
fi
tar -xzf "$archive" -C /opt/pintail --strip-components=1 --no-same-owner
rm "$archive"
test -x /opt/pintail/bin/ducc
ln -sfn /opt/pintail/bin/ducc /usr/local/bin/ducc
  </post>
  <boot order="post">
folder=/etc/pintail/provision
settings=(
    --set "provision.listen=&head_address;"
    --set "provision.network=&network;"
    --set "provision.domain=&domain;"
    --set "provision.folder=$folder"
    --set "provision.reload.command=cp $folder/generated/hosts /etc/hosts &amp;&amp; systemctl restart dnsmasq"
)
optional() {
    if [ -n "$2" ]; then
        settings+=(--set "provision.$1=$2")
    fi
}
<var cond="dns is None" name="dns" ref="head_address"/>
optional dns "<var name="dns"/>"
optional gateway "<var name="gateway"/>"
optional distribution "<var name="distribution_folder"/>"
optional reboot.command "<var name="reboot_command"/>"
/opt/pintail/bin/ducc head --systemd --listen "&head_address;" "${settings[@]}"
  </boot>
</kickstart>
