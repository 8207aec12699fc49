package pintail.orchestrator.access;

import pintail.orchestrator.map.Work;
import pintail.protocol.Refusal;
import pintail.protocol.UserName;

/** Who made a request. */
public record Caller(UserName user, boolean administrator) {
    public void requireAdministrator(String action) {
        if (!administrator) {
            throw Refusal.forbidden("only an administrator may " + action);
        }
    }

    public void requireOwnerOrAdministrator(Work work) {
        if (!administrator && !user.equals(work.user())) {
            throw Refusal.forbidden(work.title() + " belongs to " + work.user());
        }
    }
}
