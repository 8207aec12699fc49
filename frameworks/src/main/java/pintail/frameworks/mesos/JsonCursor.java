package pintail.frameworks.mesos;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import pintail.protocol.text.Refusal;
import tools.jackson.databind.JsonNode;

/** A value in a call's JSON, with the path that its errors name. As in Mesos, null counts as absent. */
record JsonCursor(String path, JsonNode json) {
    private static final int MAX_NAME_LENGTH = 255;

    boolean present() {
        return !json.isNull() && !json.isMissingNode();
    }

    JsonCursor get(String name) {
        if (present() && !json.isObject()) {
            throw wrong("must be an object");
        }
        return new JsonCursor(path.isEmpty() ? name : path + "." + name, json.path(name));
    }

    Optional<JsonCursor> optional() {
        return Optional.of(this).filter(JsonCursor::present);
    }

    String text() {
        if (!json.isString()) {
            throw wrong(present() ? "must be text" : "is missing");
        }
        if (json.asString().contains("\0")) {
            throw wrong("cannot contain a NUL character");
        }
        return json.asString();
    }

    /** Short text on one line, which is safe to keep and to quote. */
    String name() {
        String name = text();
        if (name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw wrong("must be at most " + MAX_NAME_LENGTH + " characters on one line");
        }
        return name;
    }

    /** Empty text counts as absent. */
    Optional<String> optionalName() {
        return optional().map(JsonCursor::name).filter(name -> !name.isEmpty());
    }

    /** From {@code {"value": "..."}}. */
    String id() {
        JsonCursor value = get("value");
        return value.optionalName().orElseThrow(() -> value.wrong("is missing"));
    }

    Optional<String> optionalId() {
        return get("value").optionalName();
    }

    /** Protobuf's JSON writes 64-bit numbers as text. */
    double number() {
        if (json.isString() && json.asString().matches("\\d{1,18}")) {
            return Double.parseDouble(json.asString());
        }
        if (!json.isNumber()) {
            throw wrong(present() ? "must be a number" : "is missing");
        }
        return json.numberValue().doubleValue();
    }

    boolean flag(boolean byDefault) {
        if (present() && !json.isBoolean()) {
            throw wrong("must be true or false");
        }
        return present() ? json.booleanValue() : byDefault;
    }

    List<JsonCursor> list(int most) {
        if (present() && !json.isArray()) {
            throw wrong("must be an array");
        }
        if (json.size() > most) {
            throw wrong("has over " + most + " entries");
        }
        return IntStream.range(0, json.size())
                .mapToObj(index -> new JsonCursor(path + "[" + index + "]", json.get(index)))
                .toList();
    }

    Refusal wrong(String how) {
        return Refusal.invalid((path.isEmpty() ? "the call" : path) + " " + how);
    }
}
