package pintail.servicesmanager.registry;

/**
 * Why something befell a service.
 *
 * @param summary for anyone
 * @param detail may quote its program or its check, and so is for those who manage it; may be empty
 */
public record Cause(String summary, String detail) {
    public static final Cause NONE = of("");

    public static Cause of(String summary) {
        return new Cause(summary, "");
    }

    public Cause after(String words) {
        return new Cause(words + summary, detail);
    }

    public String told(boolean toManager) {
        return toManager && !detail.isEmpty() ? summary + ": " + detail : summary;
    }
}
