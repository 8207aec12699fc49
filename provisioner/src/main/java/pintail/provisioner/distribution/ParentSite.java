package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import pintail.protocol.text.Refusal;

/** An HTTP client for another site's distribution. */
final class ParentSite {
    private static final int TIMEOUT_MILLIS = 60_000;

    private interface Reading<T> {
        T from(InputStream body) throws IOException;
    }

    private final String base;

    private ParentSite(String base) {
        this.base = base;
    }

    static ParentSite at(String url) {
        if (!isPlainHttp(url)) {
            throw Refusal.invalid(
                    "'" + url + "' is not a distribution's URL: write it like http://10.1.0.1:8080/distribution");
        }
        return new ParentSite(url.endsWith("/") ? url : url + "/");
    }

    private static boolean isPlainHttp(String url) {
        try {
            URI uri = new URI(url);
            return url.matches("(?i)https?://[^?#]*")
                    && uri.getHost() != null
                    && uri.getUserInfo() == null
                    && uri.getPort() <= 0xffff;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }

    Manifest manifest() {
        return get(Manifest.NAME, body -> Manifest.read(body, base + Manifest.NAME));
    }

    /** Takes no more than the manifest promised. The target must not exist. */
    void fetch(Manifest.Entry entry, Path target) throws IOException {
        boolean sound = get(entry.path(), body -> {
            try (FileChannel file = FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                file.transferFrom(Channels.newChannel(body), 0, entry.size());
            }
            return body.read() < 0 && entry.describes(target);
        });
        if (!sound) {
            Files.delete(target);
            throw Refusal.conflict(base + entry.path()
                    + " does not match its checksum: if the parent was rebuilt meanwhile, try again");
        }
    }

    /** HttpURLConnection, unlike HttpClient, gives up on a body that stalls. */
    private <T> T get(String path, Reading<T> reading) {
        String url = base + URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url).toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setRequestProperty("Accept", "*/*");
            int status = connection.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK) {
                String location = connection.getHeaderField("Location");
                connection.disconnect();
                throw Refusal.unavailable(url + " answered with status " + status
                        + (location == null ? "" : ", and points to " + location));
            }
            try (InputStream body = connection.getInputStream()) {
                return reading.from(body);
            }
        } catch (UnknownHostException unknown) {
            throw Refusal.unavailable("cannot fetch " + url + ": unknown host");
        } catch (IOException failure) {
            throw Refusal.unavailable("cannot fetch " + url + ": " + failure.getMessage());
        }
    }
}
