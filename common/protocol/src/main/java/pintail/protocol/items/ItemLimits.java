package pintail.protocol.items;

/** The limits on the size and number of a job's items. */
public final class ItemLimits {
    /** In bytes, and well within what the kernel allows for one argument or variable. */
    public static final int MAX_ITEM_BYTES = 64 << 10;

    /** It allows for a byte-order mark and a carriage return. */
    public static final int MAX_LINE_LENGTH = MAX_ITEM_BYTES + 4;

    /** A runner's index of a job this large is still small. */
    public static final long MAX_ITEMS = 15_000_000;

    public static final String TOO_LONG = "is over " + (MAX_ITEM_BYTES >> 10) + "K, the limit for an item";

    private ItemLimits() {}
}
