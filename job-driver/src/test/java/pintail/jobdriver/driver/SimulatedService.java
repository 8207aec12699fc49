package pintail.jobdriver.driver;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import pintail.protocol.job.JobMembership;
import pintail.protocol.service.ServiceName;

/** A service with a few outages, and what a head that checks it, and is restarted now and then, knows of it. */
final class SimulatedService {
    private static final ServiceName NAME = new ServiceName("db");
    private static final int CHECK_MILLIS = 100;

    long epoch = 1;

    private final Random random;
    private int outagesLeft = 4;
    private long downUntil = -1;
    private long nextCheck;
    private Boolean checkUnderWay;
    private boolean available = true;
    private long disturbances;
    private long rounds;

    SimulatedService(long seed) {
        random = new Random(seed);
    }

    static SimulatedService downUntil(long millis) {
        SimulatedService service = new SimulatedService(0);
        service.outagesLeft = 0;
        service.downUntil = millis;
        service.available = false;
        return service;
    }

    /** Returns whether the head has news. A check tells, as it ends, how things stood when it began. */
    boolean tick(long now) {
        if (outagesLeft > 0 && now > downUntil && random.nextInt(80) == 0) {
            outagesLeft--;
            downUntil = now + 2 * CHECK_MILLIS + random.nextInt(2000);
        }
        if (random.nextInt(1000) == 0) {
            epoch++;
            rounds = 0;
        }
        if (now < nextCheck) {
            return false;
        }
        if (checkUnderWay != null) {
            available = checkUnderWay;
            rounds += available ? 1 : 0;
            disturbances += available ? 0 : 1;
        }
        checkUnderWay = now > downUntil;
        nextCheck = now + CHECK_MILLIS;
        return true;
    }

    boolean wasDownSince(long millis) {
        return downUntil >= millis;
    }

    JobMembership.Services view() {
        return new JobMembership.Services(available, disturbances, new TreeMap<>(Map.of(NAME, rounds)));
    }
}
