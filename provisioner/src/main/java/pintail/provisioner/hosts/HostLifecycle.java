package pintail.provisioner.hosts;

import static pintail.protocol.provision.InstallStage.DISCOVERED;
import static pintail.protocol.provision.InstallStage.DRAINING;
import static pintail.protocol.provision.InstallStage.INSTALLED;
import static pintail.protocol.provision.InstallStage.INSTALLING;
import static pintail.protocol.provision.InstallStage.REBOOTING;
import static pintail.protocol.provision.InstallStage.RUNNING;

import java.util.EnumSet;
import pintail.orchestrator.lifecycle.Lifecycle;
import pintail.protocol.provision.InstallStage;

/**
 * The lifecycle of a provisioned host. A machine can boot into its installer at any time, and an administrator can
 * order a reinstall at any time.
 */
public final class HostLifecycle {

    public enum Event {
        REINSTALL,
        NODE_EMPTIED,
        /** A reinstall is called off, and the host's node is a member of the cluster. */
        CALL_OFF,
        /** A reinstall is called off, and no agent has joined under the host's name. */
        CALL_OFF_UNJOINED,
        INSTALLER_STARTED,
        INSTALLER_FINISHED,
        AGENT_JOINED
    }

    public static final Lifecycle<InstallStage, Event> HOST = new Lifecycle.Definition<>(DISCOVERED, Event.class)
            .move(Event.INSTALLER_STARTED, EnumSet.allOf(InstallStage.class), INSTALLING)
            .move(Event.INSTALLER_FINISHED, EnumSet.of(INSTALLING), INSTALLED)
            .ignore(Event.INSTALLER_FINISHED, EnumSet.of(INSTALLED, RUNNING))
            .otherwiseReject(Event.INSTALLER_FINISHED)
            .move(Event.AGENT_JOINED, EnumSet.of(DISCOVERED, INSTALLING, INSTALLED), RUNNING)
            .ignore(Event.AGENT_JOINED, EnumSet.of(DRAINING, REBOOTING, RUNNING))
            .move(Event.REINSTALL, EnumSet.allOf(InstallStage.class), DRAINING)
            .move(Event.NODE_EMPTIED, EnumSet.of(DRAINING), REBOOTING)
            .otherwiseReject(Event.NODE_EMPTIED)
            .move(Event.CALL_OFF, EnumSet.of(DRAINING, REBOOTING), RUNNING)
            .otherwiseReject(Event.CALL_OFF)
            .move(Event.CALL_OFF_UNJOINED, EnumSet.of(DRAINING, REBOOTING), DISCOVERED)
            .otherwiseReject(Event.CALL_OFF_UNJOINED)
            .build();

    private HostLifecycle() {}
}
