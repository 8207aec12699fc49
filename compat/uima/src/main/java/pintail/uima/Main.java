package pintail.uima;

import java.io.IOException;
import java.util.Arrays;

/** The main class of a user's JVM. Its first argument names the adapter to run. */
public final class Main {
    private Main() {}

    /** It always exits, since the user's code may have left threads behind. */
    public static void main(String[] arguments) throws IOException {
        String part = arguments[0];
        KeyValueArguments keyValueArguments =
                new KeyValueArguments(Arrays.asList(arguments).subList(1, arguments.length));
        if (part.equals("all-in-one")) {
            System.exit(allInOne(keyValueArguments));
        }
        Channel channel = new Channel();
        channel.send(Frame.of(Frame.Kind.HELLO));
        channel.attempt(() -> {
            if (part.equals("pinger")) {
                new PingerAdapter(keyValueArguments, channel).run();
                return;
            }
            requireUima();
            if (part.equals("driver")) {
                new DriverAdapter(keyValueArguments, channel).run();
            } else {
                new ProcessAdapter(keyValueArguments, channel).run();
            }
        });
        System.exit(0);
    }

    private static int allInOne(KeyValueArguments keyValueArguments) {
        try {
            requireUima();
            return AllInOne.run(keyValueArguments);
        } catch (Exception | Error failure) {
            System.err.println("ducc: " + Fault.report(failure));
            return 1;
        }
    }

    private static void requireUima() throws Fault {
        if (ClassLoader.getSystemResource("org/apache/uima/UIMAFramework.class") == null) {
            throw new Fault("UIMA is not on the classpath: add uimaj-core, version 2 or 3, as in lib/*");
        }
    }
}
