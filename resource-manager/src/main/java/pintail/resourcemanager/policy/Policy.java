package pintail.resourcemanager.policy;

import java.time.Instant;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.pools.PoolTree;

/** What administrators have decided about sharing. */
public record Policy(Classes classes, PoolTree pools) {
    public static Policy initial(Instant created) {
        return new Policy(Classes.builtIn(), PoolTree.initial(created));
    }

    public Policy with(Classes changed) {
        return new Policy(changed, pools);
    }

    public Policy with(PoolTree changed) {
        return new Policy(classes, changed);
    }
}
