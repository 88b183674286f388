package org.jshmem.spml.reordering;

import org.jshmem.mca.Settings;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Transport;
import org.jshmem.spml.TransportComponent;
import org.jspecify.annotations.Nullable;

/**
 * Declines until it is told to stand in for another transport. It then takes that one's name and outranks it, so that
 * tests run over it unchanged. In a job that mixes transports, it joins the groups that share memory.
 */
public final class ReorderingComponent implements TransportComponent {
    private static final int ABOVE_SHM = 200;
    private static final int BETWEEN_SHM_AND_NETWORKS = 99;

    /** Holds for the jobs that this JVM starts until it is closed. */
    public record StandIn(String transport, long seed) implements AutoCloseable {
        @Override
        public void close() {
            standIn = null;
        }
    }

    private static volatile @Nullable StandIn standIn;

    private final @Nullable StandIn role = standIn;

    public ReorderingComponent() {}

    public static StandIn standInFor(String transport, long seed) {
        StandIn role = new StandIn(transport, seed);
        standIn = role;
        return role;
    }

    @Override
    public String name() {
        return role == null ? "reordering" : role.transport;
    }

    @Override
    public int priority(Settings settings) {
        if (role == null) {
            return -1;
        }
        boolean mixed = settings.all().stream()
                .anyMatch(setting -> setting.name().equals("spml_shm_group_size") && settings.isSet(setting));
        return mixed ? BETWEEN_SHM_AND_NETWORKS : ABOVE_SHM;
    }

    @Override
    public Transport open(PeEnvironment me) {
        return new ReorderingTransport(me, role == null ? 0 : role.seed);
    }
}
