package pintail.orchestrator.usage;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.UserName;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;

/** What a usage report is to cover, and how it is split. {@code pool} takes in the pools beneath it. */
public record UsageQuery(
        @Nullable Moment from,
        @Nullable Moment to,
        boolean byUser,
        boolean byPool,
        @Nullable UserName user,
        PoolPath pool) {
    private static final Pattern DATED = Pattern.compile("\\d{4}-.*");

    /** A time, which may be one that is reckoned back from the present. */
    public interface Moment {
        Instant seenFrom(Instant now);
    }

    /** A value that is blank, as a form sends it, counts as not given. */
    public static UsageQuery parse(
            @Nullable String from, @Nullable String to, String by, @Nullable String user, @Nullable String pool) {
        List<String> split = Texts.commaSeparated(given(by).orElse("user,pool"));
        if (split.isEmpty() || !List.of("user", "pool").containsAll(split)) {
            throw Refusal.invalid("by cannot be '" + Texts.oneLine(by) + "': write user, pool or user,pool");
        }
        return new UsageQuery(
                given(from).map(UsageQuery::moment).orElse(null),
                given(to).map(UsageQuery::moment).orElse(null),
                split.contains("user"),
                split.contains("pool"),
                given(user).map(UserName::new).orElse(null),
                given(pool).map(PoolPath::fromUrl).orElse(PoolPath.ROOT));
    }

    private static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(text).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static Moment moment(String text) {
        try {
            if (!DATED.matcher(text).matches()) {
                Duration ago = Durations.parse(text);
                return now -> now.minus(ago);
            }
            Instant fixed = text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
            return now -> fixed;
        } catch (DateTimeParseException | Refusal malformed) {
            throw Refusal.invalid("'" + Texts.oneLine(text) + "' is not a time: write a date like 2027-01-05,"
                    + " an instant like 2027-01-05T10:00:00Z, or how long ago, like 7d");
        }
    }

    boolean admits(UsageAccount account) {
        return account.user() != null && (user == null || user.equals(account.user())) && pool.contains(account.pool());
    }
}
