package org.jshmem.monitoring.profile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a profile as Open MPI's monitoring components do. */
public final class OpenMpiFormat {
    private static final int HISTOGRAM_COLUMNS = 66;

    private final StringBuilder text = new StringBuilder();
    private final FileOrigin origin;
    private final PhaseProfile total;

    private OpenMpiFormat(Profile profile) {
        this.origin = profile.origin();
        this.total = profile.total();
    }

    public static String format(Profile profile) {
        OpenMpiFormat format = new OpenMpiFormat(profile);
        format.pointToPoint();
        format.oneSided();
        format.collectives();
        return format.text.toString();
    }

    private void pointToPoint() {
        text.append("# POINT TO POINT\n");
        List<PeerTraffic> internal = flows(OperationKind.INTERNAL);
        // We have no two-sided messages, but profile2mat.pl writes its osc and coll matrices only if it sees an E line.
        PowerOfTwoHistogram toSelf = internal.stream()
                .filter(flow -> flow.peer() == origin.rank())
                .map(PeerTraffic::sizes)
                .reduce(PowerOfTwoHistogram.EMPTY, PowerOfTwoHistogram::plus);
        line("E", origin.rank(), PowerOfTwoHistogram.EMPTY, columns(toSelf));
        for (PeerTraffic flow : internal) {
            line("I", flow.peer(), flow.sizes(), flow.peer() == origin.rank() ? "" : columns(flow.sizes()));
        }
    }

    private void oneSided() {
        text.append("# OSC\n");
        Map<Integer, PowerOfTwoHistogram> sent = new TreeMap<>();
        Map<Integer, PowerOfTwoHistogram> received = new TreeMap<>();
        for (PeerTraffic flow : total.flows()) {
            PowerOfTwoHistogram sizes = flow.sizes();
            switch (flow.operation()) {
                case PUT, PUT_SIGNAL, ATOMIC, HALO -> sent.merge(flow.peer(), sizes, PowerOfTwoHistogram::plus);
                case GET, GET_NBI -> {
                    sent.merge(flow.peer(), PowerOfTwoHistogram.of(sizes.count(), 0), PowerOfTwoHistogram::plus);
                    received.merge(flow.peer(), sizes, PowerOfTwoHistogram::plus);
                }
                case FETCHING_ATOMIC, FETCHING_ATOMIC_NBI -> {
                    sent.merge(flow.peer(), sizes, PowerOfTwoHistogram::plus);
                    received.merge(flow.peer(), sizes, PowerOfTwoHistogram::plus);
                }
                case COLLECTIVE, INTERNAL, HANDLED_MESSAGE -> {}
            }
        }
        sent.forEach((peer, sizes) -> {
            line("S", peer, sizes, "");
            PowerOfTwoHistogram back = received.get(peer);
            if (back != null) {
                line("R", peer, back, "");
            }
        });
    }

    private void collectives() {
        text.append("# COLLECTIVES\n");
        flows(OperationKind.COLLECTIVE).forEach(flow -> line("C", flow.peer(), flow.sizes(), ""));
        Map<TeamName, List<TeamTotal>> byTeam = total.teams().stream()
                .collect(Collectors.groupingBy(TeamTotal::team, LinkedHashMap::new, Collectors.toList()));
        byTeam.forEach((team, totals) -> {
            String members = IntStream.of(RankList.parse(team.members(), origin.size()))
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(","));
            text.append("D\t" + communicator(team) + "\tprocs: " + members + "\n");
            teamLine("O2A", CollectivePattern.ONE_TO_ALL, totals);
            teamLine("A2O", CollectivePattern.ALL_TO_ONE, totals);
            teamLine("A2A", CollectivePattern.ALL_TO_ALL, totals);
        });
    }

    private static String communicator(TeamName team) {
        return switch (team.kind()) {
            case TeamName.WORLD -> "SHMEM_TEAM_WORLD";
            case TeamName.SHARED -> "SHMEM_TEAM_SHARED";
            default -> team.label();
        };
    }

    private List<PeerTraffic> flows(OperationKind operation) {
        return total.flows().stream()
                .filter(flow -> flow.operation() == operation)
                .toList();
    }

    private void line(String tag, int peer, PowerOfTwoHistogram sizes, String rest) {
        text.append(tag + "\t" + origin.rank() + "\t" + peer + volume(sizes.sum(), sizes.count()) + rest + "\n");
    }

    private void teamLine(String tag, CollectivePattern shape, List<TeamTotal> totals) {
        long bytes = 0;
        long messages = 0;
        for (TeamTotal routine : totals) {
            if (routine.shape() == shape) {
                bytes += routine.bytes();
                messages += routine.messages();
            }
        }
        text.append(tag + "\t" + origin.rank() + volume(bytes, messages) + "\n");
    }

    private static String volume(long bytes, long messages) {
        return "\t" + bytes + " bytes\t" + messages + " msgs sent";
    }

    private static String columns(PowerOfTwoHistogram sizes) {
        return IntStream.range(0, HISTOGRAM_COLUMNS)
                .mapToObj(bucket -> Long.toString(sizes.count(bucket)))
                .collect(Collectors.joining(",", "\t", ""));
    }
}
