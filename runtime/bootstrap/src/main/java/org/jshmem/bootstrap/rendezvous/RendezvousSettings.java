package org.jshmem.bootstrap.rendezvous;

import java.util.List;
import java.util.Optional;
import org.jshmem.bootstrap.job.RankAndSize;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.net.HostAndPort;

/** The settings of the rendezvous component. The secret is not among them, since settings go on command lines. */
public final class RendezvousSettings implements SettingGroup {
    static final String SECRET_VARIABLE = "JSHMEM_JOB_SECRET";

    static final Setting<Optional<Long>> RANK =
            number("bootstrap_rendezvous_rank", 0, "This PE's rank, when the starter does not say.");
    static final Setting<Optional<Long>> SIZE =
            number("bootstrap_rendezvous_size", 1, "The number of PEs, when the starter does not say.");
    static final Setting<Optional<HostAndPort>> ADDRESS = Setting.of(
            "bootstrap_rendezvous_address",
            "",
            text -> text.isEmpty() ? Optional.empty() : Optional.of(HostAndPort.parse(text)),
            "PE 0's host and a free port on it, at which PEs meet when they share no folder. It needs a secret.");
    static final Setting<String> SECRET_FILE = Setting.text(
            "bootstrap_rendezvous_secret_file",
            "",
            "A file with the secret for meeting at an address, instead of the variable " + SECRET_VARIABLE + ".");
    static final Setting<String> DIR = Setting.text(
            "bootstrap_rendezvous_dir",
            "",
            "A folder that all hosts share, in which PEs meet; empty means ~/.jshmem/rendezvous.");
    static final Setting<String> JOB = Setting.text(
            "bootstrap_rendezvous_job",
            "",
            "A name that tells this job from others that meet in the same folder; empty takes the starter's.");

    public RendezvousSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(RANK, SIZE, ADDRESS, SECRET_FILE, DIR, JOB);
    }

    private static Setting<Optional<Long>> number(String name, int min, String help) {
        return Setting.of(
                name,
                "",
                text -> text.isEmpty()
                        ? Optional.empty()
                        : Optional.of(ValueFormats.integer(text, min, RankAndSize.MAX_SIZE)),
                help);
    }
}
