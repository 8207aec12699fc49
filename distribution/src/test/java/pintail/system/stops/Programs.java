package pintail.system.stops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import pintail.system.support.Shell;
import pintail.transport.process.ProcessStat;

/**
 * A folder with a script whose first three runs wait to be stopped: one ignores SIGTERM, one exits with 0 on it, and one
 * saves slowly. Each gives a partial result when signalled, and has an orphan in a session of its own. Later runs finish.
 */
record Programs(Shell shell) {
    private static final List<String> BEHAVIOURS = List.of("ignores", "exits", "saves");
    private static final String SCRIPT = """
            run() {
                for how in ignores exits saves; do
                    if mkdir $how 2>/dev/null; then wait_for_stop; fi
                done
                $answer whole
            }
            wait_for_stop() {
                case $how in
                ignores) trap 'echo signalled >> $how/events; $answer partial' TERM ;;
                exits) trap 'echo signalled >> $how/events; $answer partial; exit 0' TERM ;;
                saves) trap 'echo saving >&2; sleep 1; echo saved >> $how/events; $answer partial; exit 0' TERM ;;
                esac
                echo $$ >> $how/pids
                (setsid sh -c 'trap "echo orphan signalled >> $0/events; exit" TERM; sleep 300 & echo $$ >> $0/pids; wait' $how >/dev/null 2>&1 &)
                while [ -d $how ]; do sleep 300 & wait; done
            }
            plain() { echo "$1 $item"; }
            result() { printf '{"index": %s, "output": "%s %s\\\\n"}' $2 $1 $2; }
            stream() { result $1 $item; echo; }
            batch() { printf '{"results": [%s]}\\n' "$(for i in $item; do result $1 $i; echo; done | paste -sd,)"; }

            answer=$1 item=$2
            if [ $answer = plain ]; then run; exit; fi
            while read -r line; do
                item=$(echo "$line" | grep -o '"index": *[0-9]*' | tr -cd '0-9\\n')
                run
            done
            """;

    static Programs in(Shell home, String kind) {
        return new Programs(home.in(
                home.write(kind + "-" + UUID.randomUUID() + "/program", SCRIPT).getParent()));
    }

    Map<String, Object> options() {
        return Map.of(
                "working_directory", shell.folder().toString(), "log_dir", "logs", "memory", "64M", "machines", "n1");
    }

    void awaitBusy() {
        await(shell.folder().toString())
                .until(() -> BEHAVIOURS.stream()
                        .allMatch(how -> shell.lines(how + "/pids").size() == 2));
    }

    void assertStoppedGracefully() {
        for (String how : BEHAVIOURS) {
            String name = shell.folder().resolve(how).toString();
            await(name)
                    .until(() -> shell.lines(how + "/pids").stream()
                            .allMatch(pid -> ProcessStat.of(Long.parseLong(pid)).isEmpty()));
            assertThat(shell.lines(how + "/events"))
                    .as(name)
                    .containsExactlyInAnyOrder(how.equals("saves") ? "saved" : "signalled", "orphan signalled");
        }
    }
}
