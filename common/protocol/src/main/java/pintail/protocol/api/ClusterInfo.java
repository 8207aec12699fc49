package pintail.protocol.api;

/**
 * The head's URL, version and pid, as {@code GET /api/v1/info} answers. The command line adds the pids of the local
 * agents.
 */
public record ClusterInfo(String url, String version, Head head) {
    public record Head(long pid) {}
}
