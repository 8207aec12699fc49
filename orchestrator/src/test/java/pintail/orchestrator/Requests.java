package pintail.orchestrator;

import pintail.orchestrator.map.WorkSpec;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.options.Options;
import pintail.protocol.state.Settings;
import pintail.resourcemanager.classes.Classes;
import pintail.transport.local.UnixAccount;

/** Requests as tests write them, with single quotes for double. */
public final class Requests {
    public static final UserName OPS = new UserName("ops");
    public static final UnixAccount ACCOUNT = new UnixAccount(OPS, 1000, 1000, "/home/ops");

    private Requests() {}

    public static Options options(String fields) {
        return Options.of(Json.MAPPER.readTree("{" + fields.replace('\'', '"') + "}"));
    }

    public static WorkSpec spec(String fields) {
        return new Validator(Settings.DEFAULTS)
                .submission(
                        options(fields),
                        new Validator.Context(ACCOUNT, Classes.builtIn(), name -> new WorkId(Long.parseLong(name))));
    }

    public static WorkSpec job(String moreFields) {
        return spec("'range': '1-100', 'command': ['true']" + (moreFields.isEmpty() ? "" : ", " + moreFields));
    }
}
