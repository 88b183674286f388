package org.jshmem.tests.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** A small file system that only one command sees. It needs no root where user namespaces are allowed. */
public final class SmallDisk {
    private SmallDisk() {}

    /** Makes the command see an empty tmpfs of a size such as "64m" at the folder, or skips the test. */
    public static Command at(Path folder, String size, Command command) {
        String[] mount = {
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o size=$0 none \"$1\" && shift && exec \"$@\"",
            size,
            folder.toString()
        };
        Result trial = Command.of("true").under(mount).under("env").run();
        assumeTrue(trial.status() == 0, () -> "this user cannot mount a private tmpfs: " + trial.err());
        return command.under(mount);
    }
}
