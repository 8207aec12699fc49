<?xml version="1.0"?>
<kickstart>
  <description>The cluster's users, from a list like ada:1001,bob:1002. Each has a group of the same name and number.</description>
  <post arg="--erroronfail">
set -e
IFS=', ' read -r -a accounts <![CDATA[<<<]]> "&accounts;"
for account in "${accounts[@]}"; do
    if [[ ! $account =~ ^([A-Za-z_][A-Za-z0-9_.-]{0,31}):([1-9][0-9]{0,8})$ ]]; then
        echo "accounts: '$account' is not like ada:1001" >&amp;2
        exit 1
    fi
    name=${BASH_REMATCH[1]} uid=${BASH_REMATCH[2]}
    if [[ $(id -u "$name" 2> /dev/null) != "$uid" ]]; then
        groupadd --gid "$uid" "$name"
        useradd --uid "$uid" --gid "$uid" --create-home "$name"
    fi
done
  </post>
</kickstart>
