package pintail.protocol.work;

import org.jspecify.annotations.Nullable;

/**
 * A file that is put in a share's sandbox, with its user's rights, before its program starts.
 *
 * @param uri an absolute path, or a file, http or https URL
 * @param name in the sandbox, of the file or of the folder that it is unpacked in. If null, a file keeps its own name
 *     and an archive is unpacked in the sandbox itself
 * @param extract whether an archive is unpacked
 */
public record Fetch(String uri, @Nullable String name, boolean extract, boolean executable) {}
