package pintail.protocol.units;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import pintail.protocol.text.Texts;

/** A set of TCP ports, written {@code 31000-32000,33000}. */
public record PortRanges(List<Range> ranges) {
    public static final int MAX_PORT = 65_535;
    public static final PortRanges NONE = new PortRanges(List.of());

    /** Both ends are part of it. */
    public record Range(int begin, int end) {}

    public static PortRanges parse(String text) {
        BitSet ports = new BitSet();
        for (String range : Texts.commaSeparated(text)) {
            String[] ends = range.split("-", 2);
            int begin = Counts.parse(ends[0].strip(), 1, MAX_PORT);
            ports.set(begin, Counts.parse(ends[ends.length - 1].strip(), begin, MAX_PORT) + 1);
        }
        return of(ports);
    }

    public static PortRanges of(BitSet ports) {
        List<Range> ranges = new ArrayList<>();
        int begin = ports.nextSetBit(0);
        while (begin >= 0) {
            int beyond = ports.nextClearBit(begin);
            ranges.add(new Range(begin, beyond - 1));
            begin = ports.nextSetBit(beyond);
        }
        return new PortRanges(List.copyOf(ranges));
    }

    public BitSet bits() {
        BitSet ports = new BitSet();
        ranges.forEach(range -> ports.set(range.begin, range.end + 1));
        return ports;
    }

    public PortRanges plus(PortRanges other) {
        BitSet ports = bits();
        ports.or(other.bits());
        return of(ports);
    }

    public PortRanges minus(PortRanges other) {
        BitSet ports = bits();
        ports.andNot(other.bits());
        return of(ports);
    }

    @Override
    public String toString() {
        return ranges.stream()
                .map(range -> range.begin + (range.end == range.begin ? "" : "-" + range.end))
                .collect(joining(","));
    }
}
