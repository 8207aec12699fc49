package pintail.uima;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** This JVM's arguments after the first, each {@code key=value}. A key may be repeated. */
final class KeyValueArguments {
    private final List<String> words;

    KeyValueArguments(List<String> words) {
        this.words = words;
    }

    List<String> all(String key) {
        return words.stream()
                .filter(word -> word.startsWith(key + "="))
                .map(word -> word.substring(key.length() + 1))
                .collect(Collectors.toList());
    }

    Optional<String> find(String key) {
        return all(key).stream().findFirst();
    }

    String get(String key) {
        return find(key).orElseThrow(() -> new IllegalArgumentException("the argument " + key + " is missing"));
    }
}
