package pintail.provisioner.distribution;

import java.util.Map;
import java.util.regex.Pattern;
import pintail.protocol.text.Texts;

/** The file from which the installer learns where its second stage and its repositories are. */
final class TreeInfo {
    static final String NAME = ".treeinfo";

    /** The installer takes a variant of this name as its base repository. */
    private static final String VARIANT = "BaseOS";

    /** Checksums go too, since a later layer may replace an image. */
    private static final Pattern DROPPED = Pattern.compile("\\[(variant-.*|addon-.*|checksums|media)]");

    private static final Map<String, String> REPLACED =
            Map.of("variant", VARIANT, "variants", VARIANT, "repository", ".", "packagedir", RepoBuilder.PACKAGES);

    private TreeInfo() {}

    /** The vendor's file, with one repository at the top of the tree in place of the vendor's several. */
    static String merged(String vendors) {
        StringBuilder text = new StringBuilder();
        boolean dropping = false;
        for (String line : Texts.withoutByteOrderMark(vendors)
                .lines()
                .map(String::stripTrailing)
                .toList()) {
            if (line.startsWith("[")) {
                dropping = DROPPED.matcher(line).matches();
            }
            String key = line.split("=", 2)[0].strip();
            if (!dropping) {
                text.append(REPLACED.containsKey(key) ? key + " = " + REPLACED.get(key) : line)
                        .append('\n');
            }
        }
        return text.toString().strip() + """


                [variant-%1$s]
                id = %1$s
                name = %1$s
                packages = %2$s
                repository = .
                type = variant
                uid = %1$s
                """.formatted(VARIANT, RepoBuilder.PACKAGES);
    }
}
