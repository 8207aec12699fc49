package pintail.transport.daemon;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.status.Status;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;

/** A daemon's log, which rolls over to {@code NAME.1} up to {@code NAME.count}. Writing to it never throws. */
final class LogFile {
    private final LoggerContext logging;
    private final Path file;
    private final long size;
    private final int count;
    private final AtomicBoolean failed = new AtomicBoolean();
    private RollingFileAppender<ILoggingEvent> appender;

    LogFile(LoggerContext logging, Path file, long size, int count) {
        this.logging = logging;
        this.file = file;
        this.size = size;
        this.count = count;
        logging.getStatusManager().add(status -> {
            if (status.getLevel() == Status.ERROR) {
                failed.set(true);
            }
        });
        appender = open();
    }

    private RollingFileAppender<ILoggingEvent> open() {
        RollingFileAppender<ILoggingEvent> opened = new RollingFileAppender<>();
        opened.setContext(logging);
        opened.setName("file");
        opened.setFile(file.toString());
        opened.setEncoder(LogSetup.encoder(logging));

        Numbering names = new Numbering();
        names.setContext(logging);
        names.setParent(opened);
        names.start();
        opened.setRollingPolicy(names);

        SizeBasedTriggeringPolicy<ILoggingEvent> when = new SizeBasedTriggeringPolicy<>();
        when.setContext(logging);
        when.setMaxFileSize(new FileSize(size));
        // By default it looks once a minute, in which a busy log can grow to many times its limit.
        when.setCheckIncrement(new ch.qos.logback.core.util.Duration(0));
        when.start();
        opened.setTriggeringPolicy(when);

        opened.start();
        logging.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(opened);
        return opened;
    }

    /**
     * Opens the file anew after a failure, or if someone has removed it. Logback by itself waits up to minutes after a
     * failed write, and does not try again after a failed open.
     */
    void reopenIfNeeded() {
        boolean lostLines = failed.getAndSet(false);
        if (lostLines || !Files.exists(file)) {
            logging.getLogger(Logger.ROOT_LOGGER_NAME).detachAppender(appender);
            appender.stop();
            failed.set(false);
            appender = open();
            logging.getLogger(LogFile.class)
                    .warn("Lines are missing above: this log {}", lostLines ? "could not be written" : "was removed");
        }
    }

    /** Logback's own policies read the path as a pattern, and fail in a folder with % or a backslash in its name. */
    private final class Numbering extends RollingPolicyBase {
        @Override
        public void rollover() {
            try {
                for (int number = count; number > 0; number--) {
                    Path newer = number == 1 ? file : Path.of(file + "." + (number - 1));
                    if (Files.exists(newer)) {
                        Files.move(newer, Path.of(file + "." + number), StandardCopyOption.ATOMIC_MOVE);
                    }
                }
            } catch (IOException failure) {
                addError("cannot rotate " + file, failure);
            }
        }

        @Override
        public String getActiveFileName() {
            return file.toString();
        }
    }
}
