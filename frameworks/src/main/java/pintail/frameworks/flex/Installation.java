package pintail.frameworks.flex;

import pintail.protocol.flex.FlexConfig;
import pintail.protocol.service.ServiceId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.orchestrator.map.WorkSpec;

/**
 * The YARN that has been started, until it is stopped.
 *
 * @param config with nothing left out but what has no default
 * @param spec of its framework, which is made anew whenever it has been ended
 * @param service its ResourceManager as it was registered, at {@code revision}
 */
record Installation(UserName user, FlexConfig config, WorkSpec spec, ServiceId service, int revision, WorkId work) {
    Installation with(WorkId successor) {
        return new Installation(user, config, spec, service, revision, successor);
    }
}
