package pintail.resourcemanager.pools;

import java.util.Objects;
import pintail.protocol.PoolPath;

/**
 * One way in which a tree of pools is wrong.
 *
 * @param bound which of the pool's bounds is at fault, such as {@code quota}
 * @param excess by how much
 * @param ofClusterSize whether a larger cluster would mend it
 */
public record PoolViolation(
        Rule rule, PoolPath pool, String bound, String resource, long excess, boolean ofClusterSize, String detail) {

    public enum Rule {
        GUARANTEE_IN_QUOTA("rule 1 (a guarantee fits its own quota)"),
        QUOTA_IN_PARENT("rule 2 (a quota fits its parent's)"),
        GUARANTEE_IN_PARENT("rule 3 (a guarantee fits its parent's)"),
        SIBLING_GUARANTEES("rule 4 (siblings' guarantees together fit their parent)"),
        INELASTIC("the inelastic policy (children's quotas together fit their parent's)"),
        LIMIT_IN_QUOTA("the rule that a user's limit fits the pool's quota"),
        LIMIT_IN_ANCESTOR("the rule that a user's limit fits their limit higher up"),
        ENVIRONMENT_SIZE("the rule that an environment holds one driver and one process"),
        UNIQUE_NAME("the rule that siblings' names differ in more than case");

        private final String title;

        Rule(String title) {
            this.title = title;
        }
    }

    /** What stays the same while a violation grows or shrinks. */
    record Key(Rule rule, PoolPath pool, String bound, String resource) {}

    Key key() {
        return new Key(rule, pool, bound, resource);
    }

    public String message() {
        return "this breaks " + rule.title + ": " + detail;
    }

    /** The key of the edit from {@code before} to {@code after} that brought it about. */
    String cause(Pool before, Pool after) {
        boolean newQuota = !Objects.equals(
                before.quota().bounds().get(resource), after.quota().bounds().get(resource));
        boolean newGuarantee = !Objects.equals(
                before.guarantee().bounds().get(resource),
                after.guarantee().bounds().get(resource));
        String quota = "quota." + resource;
        return switch (rule) {
            case QUOTA_IN_PARENT, ENVIRONMENT_SIZE -> quota;
            case GUARANTEE_IN_QUOTA, GUARANTEE_IN_PARENT, SIBLING_GUARANTEES ->
                newGuarantee ? "guarantee." + resource : newQuota ? quota : "validity";
            case INELASTIC -> before.distribution() == after.distribution() ? quota : "policy";
            case LIMIT_IN_QUOTA, LIMIT_IN_ANCESTOR ->
                before.access().userLimits().equals(after.access().userLimits()) ? quota : "user_limits";
            case UNIQUE_NAME -> "path";
        };
    }
}
