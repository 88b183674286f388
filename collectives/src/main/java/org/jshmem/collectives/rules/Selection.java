package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Log;
import org.jshmem.mca.Settings;

/** The components that a job admits, and the choice among them for each team. Thread-safe. */
public final class Selection {
    private final List<Policy> admitted;
    private final Log log;
    private final long digest;

    private Selection(List<Policy> admitted, Log log, long digest) {
        this.admitted = admitted;
        this.log = log;
        this.digest = digest;
    }

    /**
     * Reads the settings and the rules file. PE 0 prints the warnings.
     *
     * @throws Fault when either is bad
     */
    public static Selection read(Settings settings, int worldPe) {
        Log log = CollSettings.FRAMEWORK.log(settings, "PE " + worldPe);
        Tuned tuned = new Tuned(settings);
        List<Policy> admitted =
                CollSettings.FRAMEWORK.admit(List.of(new Basic(), tuned), settings, worldPe == 0 ? log : silent());
        if (admitted.isEmpty()) {
            throw Fault.badInput("No component is left for collectives. Let the setting coll admit basic or tuned, and"
                    + " give it a priority of 0 or more.");
        }
        if (worldPe == 0) {
            settings.warning().ifPresent(Log::warn);
            for (String warning : tuned.warnings(admitted.getFirst() instanceof Tuned)) {
                Log.warn(warning);
            }
        }
        return new Selection(admitted, log, tuned.digest());
    }

    /** The same on PEs whose rules files mean the same. */
    public long digest() {
        return digest;
    }

    /** The decisions for a new team. Only one of its members should explain them. */
    public Decisions decide(Shape shape, boolean explain) {
        Policy winner = admitted.getLast();
        for (Policy policy : admitted.reversed()) {
            winner = policy.suits(shape) ? policy : winner;
        }
        if (explain && log.enabled()) {
            log.say("a team of " + shape + " gets " + winner.name());
        }
        return new Decisions(winner, shape, explain ? log : silent());
    }

    private static Log silent() {
        return new Log("", 0);
    }
}
