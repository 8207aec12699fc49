package pintail.orchestrator.access;

import java.time.InstantSource;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.timer.Maintenance;
import pintail.protocol.state.Settings;
import pintail.transport.TokenSigner;

/**
 * Holds the components that authenticate callers and decide what they may do. Closing it saves what the audit log still
 * holds in memory.
 */
public record AccessControl(
        Authenticator authenticator,
        Administrators administrators,
        NamedTokens tokens,
        Sessions sessions,
        AuditLog audit)
        implements AutoCloseable {
    public static AccessControl start(
            Administrators administrators,
            Database database,
            TokenSigner signer,
            NodeCredentials nodes,
            Maintenance maintenance,
            Settings settings,
            InstantSource clock) {
        AuditLog audit = AuditLog.start(database, maintenance, settings, clock);
        NamedTokens tokens = new NamedTokens(database, signer, nodes, settings, clock);
        Sessions sessions = new Sessions(database, settings, clock);
        return new AccessControl(
                new Authenticator(signer, nodes, administrators, tokens, sessions, audit, settings, clock),
                administrators,
                tokens,
                sessions,
                audit);
    }

    @Override
    public void close() {
        audit.tidy();
    }
}
