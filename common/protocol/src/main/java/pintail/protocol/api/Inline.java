package pintail.protocol.api;

/**
 * Marks a record that is held with {@code @JsonUnwrapped}, so that its keys stand in the object that holds it. The
 * client goes by this, since reading annotations would slow each command's start.
 */
public interface Inline {}
