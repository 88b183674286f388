package org.jshmem.bootstrap.rendezvous;

import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.ADDRESS;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.DIR;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.RANK;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.SIZE;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.hub.HubAdmission;
import org.jshmem.bootstrap.hub.HubClient;
import org.jshmem.bootstrap.hub.HubContact;
import org.jshmem.bootstrap.hub.HubDialer;
import org.jshmem.bootstrap.hub.HubSocket;
import org.jshmem.bootstrap.hub.ProcessMembership;
import org.jshmem.bootstrap.job.BootstrapComponent;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.OutsideStarter;
import org.jshmem.bootstrap.job.RankAndSize;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.Deadline;

/** A PE whose starter gives it no more than a rank: Open MPI's mpirun, plain srun, Kubernetes, a shell loop. */
public final class RendezvousComponent implements BootstrapComponent {
    private static final String KUBERNETES_RANK = "JOB_COMPLETION_INDEX";

    public RendezvousComponent() {}

    @Override
    public String name() {
        return "rendezvous";
    }

    @Override
    public int priority(Settings settings) {
        return priority(settings, System.getenv());
    }

    @Override
    public List<Job> join(Settings settings) {
        return ProcessMembership.join(() -> admit(settings, System.getenv()));
    }

    static int priority(Settings settings, Map<String, String> variables) {
        if (settings.isSet(RANK)
                || settings.isSet(SIZE)
                || settings.get(ADDRESS).isPresent()) {
            return 60;
        }
        OutsideStarter starter = OutsideStarter.of(variables);
        // A lone task that asks for threads, as in an interactive shell, is not joining anything.
        return starter == null
                        || (settings.isSet(BootstrapSettings.PES)
                                && starter.rankAndSize(variables).size() == 1)
                ? -1
                : 10;
    }

    static HubAdmission admit(Settings settings, Map<String, String> variables) {
        RankAndSize rankAndSize = rankAndSize(settings, variables);
        if (rankAndSize.size() == 1) {
            return HubAdmission.forOnlyPe(settings);
        }
        if (settings.get(ADDRESS).isPresent() && settings.isSet(DIR)) {
            throw Fault.badInput("Both " + ADDRESS.name() + " and " + DIR.name() + " are set. Keep one of them.");
        }
        RendezvousPoint point = settings.get(ADDRESS).isPresent()
                ? new RendezvousAddress(settings, variables, rankAndSize.size())
                : new RendezvousFolder(settings, variables, rankAndSize.size());
        return rankAndSize.rank() == 0
                ? point.host()
                : HubAdmission.toOthersHub(connectToPeZero(settings, rankAndSize, point));
    }

    private static RankAndSize rankAndSize(Settings settings, Map<String, String> variables) {
        OutsideStarter starter = OutsideStarter.of(variables);
        if (starter != null && !settings.isSet(RANK) && !settings.isSet(SIZE)) {
            return starter.rankAndSize(variables);
        }
        String rankName = RANK.name();
        String rank = settings.text(RANK);
        if (!settings.isSet(RANK) && variables.containsKey(KUBERNETES_RANK)) {
            rankName = KUBERNETES_RANK;
            rank = variables.get(KUBERNETES_RANK);
        } else if (!settings.isSet(RANK) && starter != null) {
            rank = Integer.toString(starter.rankAndSize(variables).rank());
        }
        return RankAndSize.read(Map.of(rankName, rank, SIZE.name(), settings.text(SIZE)), rankName, SIZE.name());
    }

    /** PE 0 may start later than this PE, so every failure is worth another try until time is up. */
    private static HubClient connectToPeZero(Settings settings, RankAndSize rankAndSize, RendezvousPoint point) {
        Duration limit = settings.get(BootstrapSettings.JOIN_TIMEOUT);
        HubDialer dialer = new HubDialer(settings, Deadline.ofLimit(limit));
        String problem;
        do {
            try {
                HubContact contact = point.find();
                HubSocket socket = dialer.tryEach(contact);
                if (socket != null) {
                    return new HubClient(settings, rankAndSize.rank(), rankAndSize.size(), contact, socket);
                }
                problem = dialer.describeFailures();
            } catch (IOException e) {
                problem = String.valueOf(e.getMessage());
            }
        } while (dialer.pause());
        throw new Fault(
                Fault.FaultKind.TIMEOUT,
                HubClient.name(rankAndSize.rank()) + " did not find PE 0 within "
                        + BootstrapSettings.formatDuration(limit) + ": " + problem + ". " + point.advice() + " "
                        + BootstrapSettings.JOIN_ADVICE);
    }
}
