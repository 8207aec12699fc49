package pintail.head.simulate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;
import pintail.protocol.Json;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;

class TracesTest {
    private static final String LINE = "{\"at\": \"5m\", \"user\": \"zoë\", \"item_times\": [\"30s\"], \"cpus\": 2}";
    private static final String PROPERTIES = "tod = 500\nelapsed = 1000 2000\nthreads = 2\nuser = zoë\nmemory = 2\n";

    enum Format {
        JSON_LINES("trace.jsonl", LINE),
        DUCC("a.job", PROPERTIES);

        final String file;
        final String sample;

        Format(String file, String sample) {
            this.file = file;
            this.sample = sample;
        }

        List<TracedJob> read(byte[] content) throws IOException {
            Path folder = Files.createTempDirectory("trace");
            try {
                Path written = Files.write(folder.resolve(file), content);
                return Traces.read(this == DUCC ? folder : written);
            } finally {
                FileSystemUtils.deleteRecursively(folder);
            }
        }
    }

    @Property(seed = "1", tries = 60)
    void aJobReadsAsItWasWrittenHoweverTheFileIsSaved(
            @ForAll Format format,
            @ForAll @Chars({'a', 'z', 'ë', '李'}) @StringLength(min = 1, max = 8) String user,
            @ForAll @LongRange(max = 1_000_000_000) long at,
            @ForAll @Size(min = 1, max = 5) List<@LongRange(min = 1, max = 1_000_000) Long> items,
            @ForAll boolean windows)
            throws IOException {
        String clean = switch (format) {
            case JSON_LINES ->
                Json.write(Map.of(
                                "user",
                                user,
                                "at",
                                at + "ms",
                                "item_times",
                                items.stream().map(time -> time + "ms").toList()))
                        + "\n";
            case DUCC ->
                "user=%s\ntod=%d\nthreads=1\nmemory=1\nelapsed=%s\n"
                        .formatted(user, at, items.stream().map(String::valueOf).collect(joining(" ")));
        };
        String saved = windows ? "\uFEFF# a note\r\n\r\n" + clean.replace("\n", " \r\n") : clean;

        assertThat(format.read(saved.getBytes(UTF_8)))
                .singleElement()
                .extracting(job -> job.user().value(), TracedJob::submittedMillis, TracedJob::itemMillis)
                .containsExactly(user, at, items);
    }

    @Property(seed = "1", tries = 200)
    void aWrongByteGivesOneJobOrARefusalThatNamesTheFile(
            @ForAll Format format, @ForAll @IntRange(max = 60) int place, @ForAll byte wrong) throws IOException {
        byte[] content = format.sample.getBytes(UTF_8);
        content[place] = wrong;
        try {
            assertThat(format.read(content)).hasSize(1);
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageContaining(format.file);
        }
    }

    @Test
    void aTablesExportAndPastedBlanksReadAsTheCleanFile() throws IOException {
        String exported = "{\"user\": \"ann\", \"items\": 2.0, \"item_time\": \"1s\", \"cpus\": 0.5, \"pool\": null}";
        assertThat(Format.JSON_LINES.read(exported.getBytes(UTF_8)))
                .singleElement()
                .extracting(TracedJob::itemMillis, TracedJob::options)
                .containsExactly(List.of(1000L, 1000L), Map.of(WorkOption.CPUS, "0.5"));
        assertThat(Format.DUCC
                        .read(PROPERTIES.replace(' ', '\u00A0').getBytes(UTF_8))
                        .get(0)
                        .itemMillis())
                .containsExactly(1000L, 2000L);
    }

    @Test
    void anotherEncodingIsNamedAndGarblesNoUser() {
        for (Format format : Format.values()) {
            for (Charset encoding : List.of(ISO_8859_1, UTF_16)) {
                assertThatThrownBy(() -> format.read(format.sample.getBytes(encoding)))
                        .hasMessageEndingWith(format.file + " is not UTF-8 text: save it as UTF-8");
            }
        }
    }
}
