package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;

/** The components that a job admits, and the choice among them for each team. Thread-safe. */
public final class CollectiveComponents {
    private final List<CollectiveComponent> admitted;
    private final Log log;
    private final long digest;

    private CollectiveComponents(List<CollectiveComponent> admitted, Log log, long digest) {
        this.admitted = admitted;
        this.log = log;
        this.digest = digest;
    }

    /**
     * Reads the settings and the rules file. PE 0 prints the warnings.
     *
     * @throws Fault when either is bad
     */
    public static CollectiveComponents read(Settings settings, int worldPe) {
        Log log = CollSettings.FRAMEWORK.log(settings, "PE " + worldPe);
        TunedComponent tuned = new TunedComponent(settings);
        List<CollectiveComponent> admitted = CollSettings.FRAMEWORK.admit(
                List.of(new BasicComponent(), tuned), settings, worldPe == 0 ? log : silent());
        if (admitted.isEmpty()) {
            throw Fault.badInput("No component is left for collectives. Let the setting coll admit basic or tuned, and"
                    + " give it a priority of 0 or more.");
        }
        if (worldPe == 0) {
            for (String warning : tuned.warnings(admitted.getFirst() instanceof TunedComponent)) {
                Log.warn(warning);
            }
        }
        return new CollectiveComponents(admitted, log, tuned.digest());
    }

    /** The same on PEs whose rules files mean the same. */
    public long digest() {
        return digest;
    }

    /** The decisions for a new team. Only one of its members should explain them. */
    public AlgorithmChooser decide(HostLayout hostLayout, boolean explain) {
        CollectiveComponent winner = admitted.getLast();
        for (CollectiveComponent component : admitted.reversed()) {
            winner = component.suits(hostLayout) ? component : winner;
        }
        if (explain && log.enabled()) {
            log.say("a team of " + hostLayout + " gets " + winner.name());
        }
        return new AlgorithmChooser(winner, hostLayout, explain ? log : silent());
    }

    private static Log silent() {
        return new Log("", 0);
    }
}
