package pintail.protocol.api;

/** What {@code GET /api/v1/info} answers. The command line adds the pids of the local agents. */
public record ClusterInfo(String url, String version, Head head) {
    public record Head(long pid) {}
}
