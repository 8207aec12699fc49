package pintail.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;

/** Clients that stall, with or without a token, hold nobody else up. */
@Extended
class SlowClientsIT extends OnSharedCluster {
    /** More than the head has threads. */
    private static final int CLIENTS = 450;

    /** Many of them are answered at once, and the others only when their full time is over. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | POST /api/v1/work | Content-Length: 100        | 408
            true  | POST /api/v1/work | Transfer-Encoding: chunked | 408
            false | POST /api/v1/work | Content-Length: 100        | 401
            false | OPTIONS *         | Content-Length: 100        | 200
            """)
    void stalledBodiesTimeOutAndOthersAreServed(boolean token, String line, String header, int status)
            throws IOException {
        String request = line + " HTTP/1.1\r\nHost: head\r\n"
                + (token ? "Authorization: Bearer " + api.token() + "\r\n" : "") + header + "\r\n\r\n1";
        whileStalled(request, clients -> {
            assertThat(clients.get(CLIENTS - 1).getInputStream())
                    .asString(UTF_8)
                    .startsWith("HTTP/1.1 " + status);
        });
    }

    @Test
    void clientsThatReadNothingHoldNobodyUp() throws IOException {
        whileStalled("GET /assets/htmx.min.js HTTP/1.1\r\nHost: head\r\n\r\n".repeat(100), clients -> {});
    }

    @Test
    void oneUsersReadersOfEventsLeavePlacesForOthers() throws IOException {
        Api other = Api.of(sandbox.secondUser());
        List<InputStream> streams = new ArrayList<>();
        try {
            for (int number = 0; number < 100; number++) {
                assertThat(openEvents(other, streams)).isEqualTo(200);
            }

            assertThat(openEvents(other, streams)).isEqualTo(503);
            assertThat(openEvents(api, streams)).isEqualTo(200);
        } finally {
            for (InputStream stream : streams) {
                stream.close();
            }
        }
    }

    private static int openEvents(Api reader, List<InputStream> streams) {
        HttpResponse<InputStream> answer =
                reader.send(reader.request("GET", "/api/v1/events", ""), HttpResponse.BodyHandlers.ofInputStream());
        streams.add(answer.body());
        return answer.statusCode();
    }

    private void whileStalled(String request, ThrowingConsumer<List<Socket>> check) throws IOException {
        URI url = URI.create(api.url());
        List<Socket> clients = new ArrayList<>();
        try {
            for (int number = 0; number < CLIENTS; number++) {
                Socket client = new Socket();
                clients.add(client);
                client.setReceiveBufferSize(1024);
                client.setSoTimeout(45_000);
                client.connect(new InetSocketAddress(url.getHost(), url.getPort()));
                client.getOutputStream().write(request.getBytes(UTF_8));
            }

            // Tomcat's own timeout, after which any server would answer, is a minute.
            var info = api.request("GET", "/api/v1/info", "").timeout(Duration.ofSeconds(45));
            assertThat(api.send(info, HttpResponse.BodyHandlers.ofString()).statusCode())
                    .isEqualTo(200);
            check.accept(clients);
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
    }
}
