package org.jshmem.bootstrap.job;

import java.time.Duration;
import java.util.List;
import org.jshmem.mca.Framework;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class BootstrapSettings implements SettingGroup {
    public static final Framework FRAMEWORK = Framework.named("bootstrap", "ways of joining a job");
    public static final Setting<Integer> PES = Setting.integer(
            "shmem_pes", 1, 1, 4096, "How many PEs Shmem.run starts as threads when no launcher started this JVM.");

    public static final Setting<Duration> JOIN_TIMEOUT = Setting.duration(
            "bootstrap_join_timeout",
            "120s",
            "How long PEs that srun, mpirun or the like started wait for each other to join; 0 is for ever.");
    public static final Setting<Duration> HOST_TIMEOUT = Setting.duration(
            "bootstrap_host_timeout",
            "30s",
            "How long a host's kernel may be silent before the job ends (2s at least); 0 is for ever.");

    public static final String JOIN_ADVICE =
            "Every process that the starter runs must call Shmem.run or Shmem.init. Raise"
                    + " bootstrap_join_timeout if they are slow to start, or set bootstrap=threads if each is a job of its own.";

    public BootstrapSettings() {}

    /** A time limit, for a message. */
    public static String formatDuration(Duration limit) {
        return limit.toMillisPart() == 0 ? limit.toSeconds() + " s" : limit.toMillis() + " ms";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(FRAMEWORK.selector(), FRAMEWORK.verbose(), PES, JOIN_TIMEOUT, HOST_TIMEOUT);
    }
}
