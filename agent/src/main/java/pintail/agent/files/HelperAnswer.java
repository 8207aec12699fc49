package pintail.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.UUID;
import pintail.protocol.Json;
import pintail.protocol.Texts;
import pintail.protocol.node.AgentReply;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.util.RawValue;

/** Readdresses a helper's line. The answer is checked as JSON but stays text: as a tree it could outgrow the heap. */
final class HelperAnswer {
    private static final int LONGEST_ERROR = 8192;

    private HelperAnswer() {}

    static AgentReply toReply(UUID request, byte[] line) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    JsonToken value = parser.nextToken();
                    if (name.equals("error") && value == JsonToken.VALUE_STRING) {
                        String error = parser.getString();
                        return new AgentReply(
                                request,
                                null,
                                Texts.oneLine(error.substring(0, Math.min(error.length(), LONGEST_ERROR))));
                    }
                    int start = (int) parser.currentTokenLocation().getByteOffset();
                    parser.skipChildren();
                    if (name.equals("answer") && value == JsonToken.START_OBJECT && start >= 0) {
                        int end = (int) parser.currentTokenLocation().getByteOffset() + 1;
                        RawValue answer = new RawValue(new String(line, start, end - start, UTF_8));
                        return new AgentReply(
                                request, Json.MAPPER.getNodeFactory().rawValueNode(answer), null);
                    }
                }
            }
        } catch (JacksonException malformed) {
            throw new IOException("the reader's answer is not JSON", malformed);
        }
        throw new IOException("the reader's answer is not a reply");
    }
}
