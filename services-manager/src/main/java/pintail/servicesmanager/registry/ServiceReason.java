package pintail.servicesmanager.registry;

/**
 * Why a service was disabled, an instance failed, or a roll was undone.
 *
 * @param summary for anyone
 * @param detail may quote its program or its check, and so is for those who manage it; may be empty
 */
public record ServiceReason(String summary, String detail) {
    public static final ServiceReason NONE = of("");

    public static ServiceReason of(String summary) {
        return new ServiceReason(summary, "");
    }

    public ServiceReason prefixed(String words) {
        return new ServiceReason(words + summary, detail);
    }

    public String text(boolean toManager) {
        return toManager && !detail.isEmpty() ? summary + ": " + detail : summary;
    }
}
