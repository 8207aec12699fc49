# shellcheck shell=sh disable=SC2034
# The one step of copying that relay.sh and spool.sh share.

newline='
'

# Copies stdin to 4 for at most $1 reads, adds their bytes to $size, and sets $more unless the input has ended.
# On failure it sets $why. Unlike head, dd writes each piece at once.
copy_some() {
    if stats=$(exec dd bs=64K count="$1" 2>&1 >&4); then
        reads=${stats% records in*} bytes=${stats##*records out?} more=
        size=$((size + ${bytes%% *}))
        if [ $((${reads##*"$newline"})) -ge "$1" ]; then more=true; fi
    else
        why=${stats##*dd: }
        why=${why%%"$newline"*}
        why=${why##*: }
        why=${why:-its relay was killed}
        return 1
    fi
}
