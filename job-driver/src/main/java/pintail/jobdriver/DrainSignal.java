package pintail.jobdriver;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/**
 * Handles SIGHUP, with which an agent tells a job process to finish its items and exit, and a driver to send its last report and exit. Without a handler it acts as
 * SIGTERM does.
 */
final class DrainSignal {
    private DrainSignal() {}

    /** The class is reached by reflection, since the compiler warns of any direct use and cannot be told not to. */
    static void handle(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            InvocationHandler onSignal = (proxy, method, arguments) -> {
                action.run();
                return null;
            };
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            Proxy.newProxyInstance(
                                    DrainSignal.class.getClassLoader(), new Class<?>[] {handler}, onSignal));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("this Java lacks the module jdk.unsupported", missing);
        }
    }
}
