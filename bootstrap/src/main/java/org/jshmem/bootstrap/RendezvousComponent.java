package org.jshmem.bootstrap;

import static org.jshmem.bootstrap.RendezvousSettings.ADDRESS;
import static org.jshmem.bootstrap.RendezvousSettings.DIR;
import static org.jshmem.bootstrap.RendezvousSettings.RANK;
import static org.jshmem.bootstrap.RendezvousSettings.SIZE;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;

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
        return ThisProcess.join(() -> admit(settings, System.getenv()));
    }

    static int priority(Settings settings, Map<String, String> variables) {
        if (settings.isSet(RANK)
                || settings.isSet(SIZE)
                || settings.get(ADDRESS).isPresent()) {
            return 60;
        }
        Starter starter = Starter.of(variables);
        // A lone task that asks for threads, as in an interactive shell, is not joining anything.
        return starter == null
                        || (settings.isSet(BootstrapSettings.PES)
                                && starter.place(variables).size() == 1)
                ? -1
                : 10;
    }

    static Admission admit(Settings settings, Map<String, String> variables) {
        Place place = place(settings, variables);
        if (place.size() == 1) {
            return Admission.alone(settings);
        }
        if (settings.get(ADDRESS).isPresent() && settings.isSet(DIR)) {
            throw Fault.badInput("Both " + ADDRESS.name() + " and " + DIR.name() + " are set. Keep one of them.");
        }
        MeetingPoint point = settings.get(ADDRESS).isPresent()
                ? new MeetingAddress(settings, variables, place.size())
                : new MeetingFolder(settings, variables, place.size());
        return place.rank() == 0 ? point.host() : Admission.guest(seek(settings, place, point));
    }

    private static Place place(Settings settings, Map<String, String> variables) {
        Starter starter = Starter.of(variables);
        if (starter != null && !settings.isSet(RANK) && !settings.isSet(SIZE)) {
            return starter.place(variables);
        }
        String rankName = RANK.name();
        String rank = settings.text(RANK);
        if (!settings.isSet(RANK) && variables.containsKey(KUBERNETES_RANK)) {
            rankName = KUBERNETES_RANK;
            rank = variables.get(KUBERNETES_RANK);
        } else if (!settings.isSet(RANK) && starter != null) {
            rank = Integer.toString(starter.place(variables).rank());
        }
        return Place.read(Map.of(rankName, rank, SIZE.name(), settings.text(SIZE)), rankName, SIZE.name());
    }

    /** PE 0 may start later than this PE, so every failure is worth another try until time is up. */
    private static HubLink seek(Settings settings, Place place, MeetingPoint point) {
        Duration limit = settings.get(BootstrapSettings.JOIN_TIMEOUT);
        Dialer dialer = new Dialer(Deadline.ofLimit(limit));
        String problem;
        do {
            try {
                Contact contact = point.find();
                Socket socket = dialer.tryEach(contact);
                if (socket != null) {
                    return new HubLink(settings, place.rank(), place.size(), contact, socket);
                }
                problem = dialer.tried();
            } catch (IOException e) {
                problem = String.valueOf(e.getMessage());
            }
        } while (dialer.pause());
        throw new Fault(
                Fault.Kind.TIMEOUT,
                HubLink.name(place.rank()) + " did not find PE 0 within " + BootstrapSettings.spell(limit) + ": "
                        + problem + ". " + point.advice() + " " + BootstrapSettings.JOIN_ADVICE);
    }
}
