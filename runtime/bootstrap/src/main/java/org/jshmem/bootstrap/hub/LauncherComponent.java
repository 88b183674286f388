package org.jshmem.bootstrap.hub;

import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.bootstrap.job.BootstrapComponent;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.RankAndSize;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.jvm.Terminal;

/** A PE that {@code jshmem run} started: its environment leads to the launcher's hub. */
public final class LauncherComponent implements BootstrapComponent {
    private static final String RANK = "JSHMEM_JOB_RANK";
    private static final String SIZE = "JSHMEM_JOB_SIZE";
    private static final String CONTACT = "JSHMEM_JOB_CONTACT";

    public LauncherComponent() {}

    static Map<String, String> environment(int rank, int size, HubContact contact, AttemptId attempt) {
        return Map.of(
                RANK,
                Integer.toString(rank),
                SIZE,
                Integer.toString(size),
                CONTACT,
                contact.encode(),
                AttemptId.VARIABLE,
                attempt.toString(),
                Terminal.VARIABLE,
                Boolean.toString(Terminal.showsErrors()));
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
        return ProcessMembership.join(() -> new HubAdmission(connect(settings, System.getenv()), true, null));
    }

    static HubClient connect(Settings settings, Map<String, String> variables) {
        RankAndSize rankAndSize = RankAndSize.read(variables, RANK, SIZE);
        HubContact contact;
        try {
            contact = HubContact.decode(variables.getOrDefault(CONTACT, ""));
        } catch (IllegalArgumentException e) {
            throw Fault.badInput("The variable " + CONTACT + " is damaged. Only 'jshmem run' should set it.");
        }
        return HubClient.open(settings, rankAndSize.rank(), rankAndSize.size(), contact, "the launcher");
    }
}
