package pintail.transport;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;

/** The properties of a message in one of the broker's queues. */
public final class Envelopes {
    /** Keeps the queue of a reader that is gone from growing. */
    public static final Duration TIME_TO_LIVE = Duration.ofMinutes(1);

    private static final int FORMAT = 1;

    private Envelopes() {}

    public static void label(Message envelope, String cluster, long epoch) throws JMSException {
        envelope.setStringProperty("cluster", cluster);
        envelope.setLongProperty("epoch", epoch);
        envelope.setIntProperty("format", FORMAT);
    }

    public static String clusterOf(Message envelope) throws JMSException {
        return String.valueOf(envelope.getStringProperty("cluster"));
    }

    public static long epochOf(Message envelope) throws JMSException {
        return envelope.getLongProperty("epoch");
    }

    public static boolean isOfLaterFormat(Message envelope) throws JMSException {
        return envelope.getIntProperty("format") > FORMAT;
    }
}
