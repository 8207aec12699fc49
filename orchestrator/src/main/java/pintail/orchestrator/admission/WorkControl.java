package pintail.orchestrator.admission;

import pintail.orchestrator.access.SubmissionBlock;
import pintail.orchestrator.supervisor.FrameworkShares;
import pintail.orchestrator.supervisor.StateAccounting;

/**
 * What a module needs to start and end work of its own, as the services manager and the frameworks do. The first two
 * check a request on its caller's thread, and the others change the map on the writer's.
 */
public record WorkControl(
        WorkAdmission admission,
        SubmissionBlock submissions,
        WorkFactory factory,
        StateAccounting accounting,
        FrameworkShares frameworkShares) {}
