package org.jshmem.tests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Hosts of any name that are all this machine, reached through a stand-in for ssh that needs no root. */
public final class FakeHosts {
    private FakeHosts() {}

    /**
     * The options of {@code run} that use it. As under ssh, the command passes through a shell and gets a bare
     * environment and another folder.
     *
     * @param login shell code that runs first, with the host's name in {@code $host}
     */
    public static List<String> options(Path folder, String login) throws IOException {
        Path agent = Files.writeString(folder.resolve("fake-rsh"), """
                #!/bin/sh
                host=$1
                shift
                %s
                cd /
                exec $wrapper env -i PATH="$PATH" TMPDIR="${TMPDIR:-/tmp}" HOME=/nonexistent sh -c "$*"
                """.formatted(login));
        Files.setPosixFilePermissions(agent, PosixFilePermissions.fromString("rwx------"));
        return List.of("-Dplm_rsh_agent='" + agent + "'", "-Dspml_tcp_if_include=lo");
    }
}
