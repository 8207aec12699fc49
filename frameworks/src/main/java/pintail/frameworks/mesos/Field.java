package pintail.frameworks.mesos;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import pintail.protocol.Refusal;
import tools.jackson.databind.JsonNode;

/** A place in a call's JSON. As in Mesos, null counts as absent. Each complaint names the place. */
record Field(String path, JsonNode json) {
    private static final int LONGEST_NAME = 255;

    boolean present() {
        return !json.isNull() && !json.isMissingNode();
    }

    Field get(String name) {
        if (present() && !json.isObject()) {
            throw wrong("must be an object");
        }
        return new Field(path.isEmpty() ? name : path + "." + name, json.path(name));
    }

    Optional<Field> optional() {
        return Optional.of(this).filter(Field::present);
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
        if (name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw wrong("must be at most " + LONGEST_NAME + " characters on one line");
        }
        return name;
    }

    /** Empty text counts as absent. */
    Optional<String> optionalName() {
        return optional().map(Field::name).filter(name -> !name.isEmpty());
    }

    /** From {@code {"value": "..."}}. */
    String id() {
        Field value = get("value");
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

    List<Field> list(int most) {
        if (present() && !json.isArray()) {
            throw wrong("must be an array");
        }
        if (json.size() > most) {
            throw wrong("has over " + most + " entries");
        }
        return IntStream.range(0, json.size())
                .mapToObj(index -> new Field(path + "[" + index + "]", json.get(index)))
                .toList();
    }

    Refusal wrong(String how) {
        return Refusal.invalid((path.isEmpty() ? "the call" : path) + " " + how);
    }
}
