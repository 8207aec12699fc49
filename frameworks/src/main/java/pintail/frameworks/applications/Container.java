package pintail.frameworks.applications;

import org.jspecify.annotations.Nullable;
import pintail.protocol.applications.ContainerView;

/**
 * A container, from its grant until a master has acknowledged its end.
 *
 * @param want the key of what it was granted for
 * @param launch the digest of its launch context, once it has one
 */
record Container(
        ContainerView view,
        String want,
        Notice notice,
        @Nullable String launch) {
    /** What its master has heard of it while it lives. */
    enum Notice {
        GRANT_DUE,
        GRANT_GIVEN,
        PREEMPTION_DUE,
        PREEMPTION_GIVEN
    }

    boolean live() {
        return view.exitStatus() == null;
    }

    boolean announced() {
        return notice != Notice.GRANT_DUE;
    }

    Container with(ContainerView changed) {
        return new Container(changed, want, notice, launch);
    }

    Container with(Notice changed) {
        return new Container(view, want, changed, launch);
    }
}
