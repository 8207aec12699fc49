package pintail.provisioner.hosts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import pintail.orchestrator.database.Database;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.provision.Host;
import pintail.protocol.provision.HostAttribute;
import pintail.protocol.provision.Scope;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** The node database's attributes, and how hosts inherit them. Changes are durable on return; reads take no lock. */
public final class AttributeTable {
    /** They are facts of a host's row, or of its agent. */
    private static final Set<String> FIXED = Set.of(
            "hostname",
            "hostaddr",
            "address",
            "mac",
            "appliance",
            "rack",
            "cabinet",
            "rank",
            "arch",
            "os",
            "join_ticket");

    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_.-]{0,63}");
    private static final Pattern ALWAYS_SECRET = Pattern.compile("(?i)password|passwd|rootpw|secret|token");
    private static final int MAX_VALUE_LENGTH = 65_536;
    private static final int MAX_SCHEDULING_LENGTH = 255;

    private final Map<Scope, SortedMap<String, HostAttribute>> scopes = new ConcurrentSkipListMap<>();
    private final Database database;
    private final HostTable hosts;

    public AttributeTable(Database database, HostTable hosts) {
        this.database = database;
        this.hosts = hosts;
        database
                .read(() -> database.sql()
                        .sql("select body from provision_attribute")
                        .query(String.class)
                        .list())
                .stream()
                .map(body -> Json.read(requireNonNull(body), HostAttribute.class))
                .forEach(attribute -> scopes.computeIfAbsent(attribute.scope(), first -> new TreeMap<>())
                        .put(attribute.name(), attribute));
    }

    public List<HostAttribute> all() {
        return scopes.values().stream()
                .flatMap(scope -> scope.values().stream())
                .toList();
    }

    public List<HostAttribute> of(Host host) {
        SortedMap<String, HostAttribute> inForce = new TreeMap<>();
        Scope.above(host).forEach(scope -> inForce.putAll(in(scope)));
        return List.copyOf(inForce.values());
    }

    /** What constraints can ask of the host's node. Every user can see these. */
    public SortedMap<String, String> forScheduling(Host host) {
        SortedMap<String, String> shown = new TreeMap<>();
        of(host).stream()
                .filter(attribute -> !attribute.secret()
                        && attribute.value().length() <= MAX_SCHEDULING_LENGTH
                        && attribute.value().equals(Texts.oneLine(attribute.value())))
                .forEach(attribute -> shown.put(attribute.name(), attribute.value()));
        shown.putAll(placeOf(host));
        return shown;
    }

    /** {@code defaults} give way to any scope. */
    public SortedMap<String, String> forProfiles(Host host, Map<String, String> defaults) {
        SortedMap<String, String> all = new TreeMap<>(defaults);
        of(host).forEach(attribute -> all.put(attribute.name(), attribute.value()));
        all.putAll(placeOf(host));
        all.putAll(Map.of(
                "hostname", host.name().value(),
                "hostaddr", host.address().toString(),
                "mac", host.mac().value(),
                "arch", host.arch(),
                "os", Host.OS));
        return all;
    }

    private static Map<String, String> placeOf(Host host) {
        String cabinet = Integer.toString(host.place().cabinet());
        return Map.of(
                "appliance",
                host.place().appliance(),
                "cabinet",
                cabinet,
                "rack",
                cabinet,
                "rank",
                Integer.toString(host.place().rank()));
    }

    /** An empty value removes one. A secret stays one when its value changes. */
    public synchronized void set(Scope scope, Map<String, String> values, boolean secret) {
        requireInheritable(scope);
        SortedMap<String, HostAttribute> after = new TreeMap<>(in(scope));
        values.forEach((name, value) -> {
            String text = requireNonNullElse(value, "");
            check(name, text);
            HostAttribute earlier = after.remove(name);
            if (!text.isEmpty()) {
                boolean hidden = secret
                        || (earlier != null && earlier.secret())
                        || ALWAYS_SECRET.matcher(name).find();
                after.put(name, new HostAttribute(scope, name, text, hidden));
            }
        });
        database.commit(() -> {
            clear(scope);
            after.values()
                    .forEach(attribute -> database.sql()
                            .sql("insert into provision_attribute (scope, name, body) values (?, ?, ?)")
                            .params(scope.value(), attribute.name(), Json.write(attribute))
                            .update());
        });
        scopes.put(scope, after);
    }

    private void requireInheritable(Scope scope) {
        scope.host().ifPresent(hosts::get);
        String text = scope.value();
        if (text.startsWith("os:") && !text.equals("os:" + Host.OS)) {
            throw Refusal.invalid("no host would inherit from " + text + ": the system of all is " + Host.OS);
        } else if (text.startsWith("appliance:") && !text.matches("[a-z0-9:-]+")) {
            throw Refusal.invalid(
                    "no host would inherit from " + text + ": an appliance has only small letters, digits and '-'");
        }
    }

    /** Removes a host with its own attributes, so that a later host of that name does not inherit them. */
    public synchronized void removeHost(NodeName host) {
        hosts.remove(host, () -> clear(Scope.of(host)));
        scopes.remove(Scope.of(host));
    }

    private void clear(Scope scope) {
        database.sql()
                .sql("delete from provision_attribute where scope = ?")
                .param(scope.value())
                .update();
    }

    private SortedMap<String, HostAttribute> in(Scope scope) {
        return scopes.getOrDefault(scope, Collections.emptySortedMap());
    }

    private static void check(String name, String value) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid(
                    "'" + Texts.oneLine(name) + "' is not a name: use a letter, then letters, digits or _.-");
        }
        if (FIXED.contains(name)) {
            throw Refusal.invalid(name + " comes from a host's row, and cannot be set");
        }
        if (value.length() > MAX_VALUE_LENGTH || value.contains("\0")) {
            throw Refusal.invalid(
                    "the value of " + name + " is over " + MAX_VALUE_LENGTH + " characters, or holds a NUL");
        }
    }
}
