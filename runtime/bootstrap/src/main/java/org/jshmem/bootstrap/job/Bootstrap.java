package org.jshmem.bootstrap.job;

import java.util.List;
import java.util.ServiceLoader;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;

/** Joins the job that this JVM was started for. */
public final class Bootstrap {
    private Bootstrap() {}

    /** The PEs that live in this JVM: one under a launcher, else {@code shmem_pes}. */
    public static List<Job> join(Settings settings) {
        Log log = BootstrapSettings.FRAMEWORK.log(settings, "jshmem");
        List<BootstrapComponent> admitted = BootstrapSettings.FRAMEWORK.admit(
                ServiceLoader.load(BootstrapComponent.class, Bootstrap.class.getClassLoader()), settings, log);
        if (admitted.isEmpty()) {
            throw Fault.badInput("No way of joining a job fits bootstrap="
                    + settings.text(BootstrapSettings.FRAMEWORK.selector())
                    + ". Unset it, or start the program with the launcher that it names.");
        }
        log.say("selected " + admitted.getFirst().name());
        return admitted.getFirst().join(settings);
    }
}
