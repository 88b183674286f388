package org.jshmem.bootstrap;

import java.util.List;
import java.util.Map;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;

/** A PE that {@code jshmem run} started: its environment leads to the launcher's hub. */
public final class LauncherComponent implements BootstrapComponent {
    private static final String RANK = "JSHMEM_JOB_RANK";
    private static final String SIZE = "JSHMEM_JOB_SIZE";
    private static final String CONTACT = "JSHMEM_JOB_CONTACT";

    public LauncherComponent() {}

    static Map<String, String> environment(int rank, int size, Contact contact) {
        return Map.of(RANK, Integer.toString(rank), SIZE, Integer.toString(size), CONTACT, contact.encode());
    }

    @Override
    public String name() {
        return "launcher";
    }

    @Override
    public int priority(Settings settings) {
        return System.getenv(CONTACT) == null ? -1 : 100;
    }

    @Override
    public List<Job> join(Settings settings) {
        return ThisProcess.join(() -> new Admission(connect(settings, System.getenv()), true, null));
    }

    static HubLink connect(Settings settings, Map<String, String> variables) {
        Place place = Place.read(variables, RANK, SIZE);
        Contact contact;
        try {
            contact = Contact.decode(variables.getOrDefault(CONTACT, ""));
        } catch (IllegalArgumentException e) {
            throw Fault.badInput("The variable " + CONTACT + " is damaged. Only 'jshmem run' should set it.");
        }
        return HubLink.open(settings, place.rank(), place.size(), contact, "the launcher");
    }
}
