package org.jshmem.spml;

import java.time.Duration;
import java.util.List;
import org.jshmem.mca.Framework;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class SpmlSettings implements SettingGroup {
    /** Whether a mailbox sends through one PE of each other host. */
    public enum MailboxRouting {
        OFF,
        ON,
        AUTO
    }

    public static final Framework FRAMEWORK = Framework.named("spml", "transports");
    public static final Setting<Duration> STALL_TIMEOUT = Setting.duration(
            "shmem_stall_timeout",
            "60s",
            "After one wait this long, print what every PE is doing, and carry on. 0 turns the report off.");
    public static final Setting<MailboxRouting> MAILBOX_ROUTING = Setting.choice(
                    "shmem_mailbox_routing",
                    MailboxRouting.AUTO,
                    "Whether a mailbox sends through one PE of each other host: on, off, or auto (when PEs have 32 peers or more on other hosts, and it cuts them to a quarter).")
            .sameOnAllPes();

    public SpmlSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(FRAMEWORK.selector(), FRAMEWORK.verbose(), STALL_TIMEOUT, MAILBOX_ROUTING);
    }
}
