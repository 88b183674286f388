package org.jshmem.collectives.messaging;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Where the members of a group run. It is the same on all of them. A host is a set of PEs that map each other's heaps. */
public final class HostLayout {
    private final int[] hostOf;
    private final int[] leaders;
    private final boolean crowded;

    /**
     * Numbers the hosts in the order of their first members.
     *
     * @param hostKeys by rank: equal for members of one host
     * @param crowded whether any member has to take turns on its CPUs
     */
    public HostLayout(int[] hostKeys, boolean crowded) {
        Map<Integer, Integer> hosts = new HashMap<>();
        int[] firsts = new int[hostKeys.length];
        this.hostOf = new int[hostKeys.length];
        for (int rank = 0; rank < hostKeys.length; rank++) {
            Integer host = hosts.get(hostKeys[rank]);
            if (host == null) {
                host = hosts.size();
                hosts.put(hostKeys[rank], host);
                firsts[host] = rank;
            }
            hostOf[rank] = host;
        }
        this.leaders = Arrays.copyOf(firsts, hosts.size());
        this.crowded = crowded;
    }

    public int size() {
        return hostOf.length;
    }

    public int hosts() {
        return leaders.length;
    }

    public int hostOf(int rank) {
        return hostOf[rank];
    }

    public boolean crowded() {
        return crowded;
    }

    /** Whether so many take turns on their CPUs that the number of messages in all matters more than their steps. */
    public boolean crowdedAndLarge() {
        return crowded && size() > 64;
    }

    int leaderOf(int host) {
        return leaders[host];
    }

    /** The ranks on one member's host, in order. */
    public int[] membersWith(int member) {
        int host = hostOf[member];
        int[] members = new int[size()];
        int count = 0;
        for (int rank = 0; rank < size(); rank++) {
            if (hostOf[rank] == host) {
                members[count++] = rank;
            }
        }
        return Arrays.copyOf(members, count);
    }

    @Override
    public String toString() {
        return size() + (size() == 1 ? " PE" : " PEs") + " on " + hosts() + (hosts() == 1 ? " host" : " hosts")
                + (crowded ? ", oversubscribed" : "");
    }
}
