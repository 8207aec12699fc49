package pintail.head.access;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import pintail.protocol.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds what a client that was written against one OpenAPI document would miss in a later one. */
final class ApiBreaks {
    private final JsonNode released;
    private final JsonNode present;
    private final List<String> breaks = new ArrayList<>();
    private final Set<Visit> visited = new HashSet<>();

    private enum Direction {
        REQUEST,
        ANSWER
    }

    /** Schemas refer to themselves. */
    private record Visit(JsonNode released, JsonNode present, Direction direction) {}

    private ApiBreaks(JsonNode released, JsonNode present) {
        this.released = released;
        this.present = present;
    }

    static List<String> between(JsonNode released, JsonNode present) {
        ApiBreaks search = new ApiBreaks(released, present);
        released.get("paths")
                .forEachEntry((path, methods) ->
                        search.eachKept(path, methods, present.path("paths").path(path), search::compareOperations));
        search.reportLacking(
                Set.copyOf(released.at("/components/schemas").propertyNames()),
                Set.copyOf(present.at("/components/schemas").propertyNames()),
                "a renamed type needs a @JsonTypeName, since no schema is now called ");
        return search.breaks;
    }

    private interface Comparison {
        void compare(String place, JsonNode before, JsonNode after);
    }

    private void eachKept(String place, JsonNode before, JsonNode after, Comparison comparison) {
        before.forEachEntry((key, value) -> {
            if (after.has(key)) {
                comparison.compare(place + " " + key, resolved(released, value), resolved(present, after.get(key)));
            } else {
                breaks.add(place + " " + key + " has gone");
            }
        });
    }

    private void compareOperations(String place, JsonNode before, JsonNode after) {
        report(!before.path("operationId").equals(after.path("operationId")), place + " has another operationId");
        report(isOpen(before) && !isOpen(after), place + " now needs a token");
        JsonNode oldParameters = parametersOf(released, before);
        JsonNode newParameters = parametersOf(present, after);
        eachKept(
                place,
                oldParameters,
                newParameters,
                (parameter, old, now) ->
                        compareSchemas(parameter, old.path("schema"), now.path("schema"), Direction.REQUEST));
        newParameters.forEachEntry((name, parameter) ->
                report(isRequired(parameter) && !isRequired(oldParameters.path(name)), place + " now needs " + name));
        JsonNode oldBody = before.path("requestBody");
        JsonNode newBody = after.path("requestBody");
        report(isRequired(newBody) && !isRequired(oldBody), place + " now needs a body");
        compareContent(place + " body", oldBody, newBody, Direction.REQUEST);
        eachKept(place, before.path("responses"), after.path("responses"), (status, old, now) -> {
            eachKept(
                    status,
                    old.path("headers"),
                    now.path("headers"),
                    (header, oldHeader, newHeader) -> compareSchemas(
                            header, oldHeader.path("schema"), newHeader.path("schema"), Direction.ANSWER));
            compareContent(status, old, now, Direction.ANSWER);
        });
    }

    private void compareContent(String place, JsonNode before, JsonNode after, Direction direction) {
        eachKept(
                place,
                before.path("content"),
                after.path("content"),
                (type, old, now) -> compareSchemas(type, old.path("schema"), now.path("schema"), direction));
    }

    private void compareSchemas(String place, JsonNode oldSchema, JsonNode newSchema, Direction direction) {
        Set<String> oldTypes = typesOf(released, oldSchema);
        Set<String> newTypes = typesOf(present, newSchema);
        reportLacking(oldTypes, newTypes, place + " has lost the type ");
        if (direction == Direction.ANSWER && !oldTypes.isEmpty()) {
            reportLacking(newTypes, oldTypes, place + " may now be ");
        }
        JsonNode before = withoutNull(released, oldSchema);
        JsonNode after = withoutNull(present, newSchema);
        if (!visited.add(new Visit(before, after, direction))) {
            return;
        }
        report(!before.path("format").equals(after.path("format")), place + " has another format");
        reportLacking(textsOf(before.path("enum")), textsOf(after.path("enum")), place + " has lost the value ");
        Set<String> oldRequired = textsOf(before.path("required"));
        Set<String> newRequired = textsOf(after.path("required"));
        if (direction == Direction.REQUEST) {
            reportLacking(newRequired, oldRequired, place + " now needs ");
        } else {
            reportLacking(oldRequired, newRequired, place + " may now lack ");
        }
        eachKept(
                place,
                before.path("properties"),
                after.path("properties"),
                (field, old, now) -> compareSchemas(field, old, now, direction));
        for (String part : List.of("items", "additionalProperties")) {
            if (before.path(part).isObject()) {
                compareSchemas(place + " " + part, before.get(part), after.path(part), direction);
            }
        }
    }

    private void report(boolean broken, String what) {
        if (broken) {
            breaks.add(what);
        }
    }

    private void reportLacking(Set<String> wanted, Set<String> had, String what) {
        wanted.forEach(entry -> report(!had.contains(entry), what + entry));
    }

    private static boolean isOpen(JsonNode operation) {
        return operation.has("security") && operation.get("security").isEmpty();
    }

    private static boolean isRequired(JsonNode part) {
        return part.path("required").asBoolean(false);
    }

    /** By such keys as {@code query:limit}. */
    private static JsonNode parametersOf(JsonNode document, JsonNode operation) {
        ObjectNode byName = Json.MAPPER.createObjectNode();
        operation
                .path("parameters")
                .valueStream()
                .map(parameter -> resolved(document, parameter))
                .forEach(parameter -> byName.set(
                        parameter.get("in").asString() + ":"
                                + parameter.get("name").asString(),
                        parameter));
        return byName;
    }

    private static JsonNode resolved(JsonNode document, JsonNode part) {
        return part.has("$ref") ? document.at(part.get("$ref").asString().substring(1)) : part;
    }

    /** A component that may be null is described as any of the component and null. */
    private static JsonNode withoutNull(JsonNode document, JsonNode schema) {
        return resolved(document, schema.has("anyOf") ? schema.get("anyOf").get(0) : schema);
    }

    private static Set<String> typesOf(JsonNode document, JsonNode schema) {
        Set<String> types = textsOf(resolved(document, schema).path("type"));
        schema.path("anyOf").forEach(choice -> types.addAll(typesOf(document, choice)));
        return types;
    }

    private static Set<String> textsOf(JsonNode oneOrMany) {
        Set<String> texts = new TreeSet<>();
        (oneOrMany.isString() ? List.of(oneOrMany) : oneOrMany.values()).forEach(text -> texts.add(text.asString()));
        return texts;
    }
}
