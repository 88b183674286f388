package org.jshmem.launcher.job;

import java.io.IOException;
import java.time.Duration;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.launcher.node.Signal;
import org.jshmem.launcher.node.StandardStreams;

/**
 * How an attempt ended.
 *
 * @param report what the user is told, once; may be empty
 * @param retry whether it was a failure that a restart might cure
 */
record AttemptOutcome(int status, String report, boolean retry) {
    static final AttemptOutcome SUCCESS = new AttemptOutcome(0, "", false);

    /** As timeout(1) does. */
    private static final int TIMED_OUT = 124;
    /** As if SIGPIPE had ended us. */
    private static final int BROKEN_PIPE = 141;

    static AttemptOutcome of(JobEnding ending) {
        return new AttemptOutcome(ending.status(), ending.report(), !ending.deliberate());
    }

    static AttemptOutcome of(Signal signal) {
        return new AttemptOutcome(signal.status(), "jshmem: ended the job on SIG" + signal, false);
    }

    static AttemptOutcome failure(int status, String summary) {
        return new AttemptOutcome(status, "jshmem: " + summary, true);
    }

    static AttemptOutcome timeout(String account) {
        return new AttemptOutcome(TIMED_OUT, "jshmem: " + account, false);
    }

    static String timeLimitReached(Duration limit) {
        return "the job ran into its --timeout of " + BootstrapSettings.formatDuration(limit);
    }

    /** Adds a line to the report, unless it is there already. */
    AttemptOutcome withLine(String summary) {
        return report.contains(summary) ? this : new AttemptOutcome(status, report + "\njshmem: " + summary, retry);
    }

    AttemptOutcome withoutRetry() {
        return new AttemptOutcome(status, report, false);
    }

    /** A reader that has seen enough, such as head, needs no word. */
    static AttemptOutcome unwritable(IOException cause) {
        return cause instanceof StandardStreams.ReaderLeftException
                ? new AttemptOutcome(BROKEN_PIPE, "", false)
                : new AttemptOutcome(1, "jshmem: cannot write the job's output: " + cause.getMessage(), false);
    }
}
