package pintail.frameworks.flex;

import pintail.orchestrator.map.WorkSpec;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.service.ServiceId;

/**
 * The YARN that has been started, until it is stopped.
 *
 * @param config with nothing left out but what has no default
 * @param spec of its framework, which is made anew whenever it has been ended
 * @param service its ResourceManager as it was registered, at {@code revision}
 * @param trusted whether an administrator has stated that its network is, which 0.1.0 did not ask
 */
record YarnDeployment(
        UserName user,
        FlexConfig config,
        WorkSpec spec,
        ServiceId service,
        int revision,
        WorkId work,
        boolean trusted) {
    static final String KIND = "flex";
    static final String UNTRUSTED =
            "it starts nothing until an administrator runs `ducc flex trust`, to state that its network is trusted";

    YarnDeployment asTrusted() {
        return new YarnDeployment(user, config, spec, service, revision, work, true);
    }

    YarnDeployment with(WorkId successor) {
        return new YarnDeployment(user, config, spec, service, revision, successor, trusted);
    }
}
