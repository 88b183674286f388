package org.jshmem.placement.policies;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.JobHost;

/** Refuses more PEs than the hosts have room for. */
record SlotCheck(boolean mayOversubscribe) {
    private static final int HOSTS_SHOWN = 8;
    private static final String MEND =
            "Give the hosts more slots (--host name:N, or slots=N in a hostfile), start fewer PEs, or add --oversubscribe.";

    /** Checks the total, given each host's slots in the same order. */
    void total(int pes, List<JobHost> hosts, int[] slots) {
        if (!mayOversubscribe && pes > IntStream.of(slots).asLongStream().sum()) {
            throw Fault.badInput("Too few slots for " + pes + " PEs: " + describe(hosts, slots) + ". " + MEND);
        }
        ToIntFunction<JobHost> limit = host -> host.maxSlots().orElse(JobHost.MAX_SLOTS);
        if (pes > hosts.stream().mapToLong(limit::applyAsInt).sum()) {
            throw Fault.badInput("Too few slots for " + pes + " PEs: by max_slots, "
                    + describe(hosts, hosts.stream().mapToInt(limit).toArray())
                    + ". Raise max_slots in the hostfile, or start fewer PEs.");
        }
    }

    /** Checks one host, on which {@code cause} has put PEs without regard to its slots. */
    void host(HostOccupancy machine, String cause) {
        String problem = "Too few slots: " + cause + " puts " + machine.pes.size() + " PEs on " + machine.host.label();
        if (machine.pes.size() > machine.maxSlots()) {
            throw Fault.badInput(
                    problem + ", whose max_slots is " + machine.maxSlots() + ". Raise it, or put fewer PEs there.");
        }
        if (!mayOversubscribe && machine.pes.size() > machine.slots) {
            throw Fault.badInput(problem + ", which has " + machine.slots + ". " + MEND);
        }
    }

    private static String describe(List<JobHost> hosts, int[] counts) {
        String each = IntStream.range(0, Math.min(HOSTS_SHOWN, hosts.size()))
                .mapToObj(i -> hosts.get(i).label() + ":" + counts[i])
                .collect(joining(", ", "(", hosts.size() > HOSTS_SHOWN ? ", ...)" : ")"));
        return "the hosts have " + IntStream.of(counts).sum() + " " + each;
    }
}
