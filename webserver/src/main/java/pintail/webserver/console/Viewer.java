package pintail.webserver.console;

import pintail.protocol.UserName;
import pintail.protocol.api.ServiceView;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

/** The signed-in user, by whom a page chooses the actions that it offers. The REST API decides who may take them. */
public record Viewer(UserName user, boolean administrator) {
    public boolean owns(WorkView work) {
        return user.equals(work.user());
    }

    public boolean manages(WorkView work) {
        return administrator || owns(work);
    }

    public boolean manages(ServiceView service) {
        return administrator
                || user.equals(service.user())
                || service.registration().administrators().contains(user);
    }

    public boolean mayCancel(WorkView work) {
        return manages(work) && work.status().completion() == Completion.Undefined && work.kind() != WorkKind.SERVICE;
    }

    public boolean mayRetry(WorkView work) {
        return owns(work)
                && work.kind() == WorkKind.JOB
                && work.state() == WorkState.Completed
                && !work.status().succeeded()
                && work.schedule() == null;
    }
}
