package pintail.protocol.api;

import org.jspecify.annotations.Nullable;
import pintail.protocol.work.FrameworkType;

/**
 * The part of a work object that only a framework has.
 *
 * @param url its own web page, or empty
 * @param progress from 0 to 1, if it reports any
 * @param note its status, in one line
 * @param wanted how many more shares it has asked for, offers apart
 */
public record FrameworkView(
        FrameworkType type, String url, @Nullable Double progress, String note, long wanted) {}
