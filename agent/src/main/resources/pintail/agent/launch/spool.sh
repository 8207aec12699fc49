# shellcheck shell=sh disable=SC2154
# Functions of supervise.sh that keep an attached program's output in the folder $PINTAIL_SPOOL until its reader has it.
# OutputSpool.java describes the files. A process of its own does this, so that no byte dies with an agent.

# Waits while a window's worth is unread. $starts holds the offsets of the segments that may still exist.
await_reader() {
    while :; do
        while [ "${starts#* }" != "$starts" ] && [ ! -e "$stream.${starts%% *}" ]; do starts=${starts#* }; done
        unread=$((size - ${starts%% *}))
        if [ $unread -lt "$PINTAIL_SPOOL_WINDOW" ]; then return; fi
        if [ -e "$PINTAIL_SPOOL/ended" ]; then
            # Only a pipe's worth can be left, unless a writer has escaped from the share.
            [ $unread -lt $((4 * PINTAIL_SPOOL_WINDOW)) ]
            return
        fi
        read -r _ <&5 || return
    done
}

# Copies stdin to the segments of $stream.
copy_to_spool() {
    size=0 starts=0 why=
    while copy_some 128 4>>"$stream.$size"; do
        if [ -z "$more" ]; then
            : >"$stream.end"
            return
        fi
        starts="$starts $size"
        if ! { true >"$stream.$size" && await_reader; }; then break; fi
    done
    echo "$why" >"$stream.cut"
}

# Starts to spool the stream $1, and leaves its pipe open as 9. The copier is an orphan, since polling would take a
# child of the supervisor for a process of the share.
spool() {
    stream=$PINTAIL_SPOOL/$1
    # shellcheck disable=SC2094
    exec 9<>"$stream.pipe" 6<"$stream.pipe" 9>"$stream.pipe"
    (
        trap '' HUP INT TERM
        exec >/dev/null 3<&- 5<>"$stream.wake" 8>&- 9>&-
        copy_to_spool <&6 6<&- &
    ) </dev/null
    exec 6<&-
}

# Opens 8 for stdout and 9 for stderr.
spool_output() {
    (cd "$PINTAIL_SPOOL" && exec mkfifo stdout.pipe stdout.wake stderr.pipe stderr.wake) || return
    spool stdout
    exec 8>&9
    spool stderr
}
