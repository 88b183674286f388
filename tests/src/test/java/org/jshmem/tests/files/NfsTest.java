package org.jshmem.tests.files;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Guest;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Everything that two hosts do with one folder, on real NFS. The {@link Guest} boots once for all programs, and runs each
 * on two PEs with the arguments {@code /v3 /v4}. In it, {@code /srv} is the server's folder. {@code /v3/0} and
 * {@code /v3/1} are two hosts' mounts of that over NFS 3, and {@code /v4/0} and {@code /v4/1} over NFS 4.2.
 */
@Tag("slow")
class NfsTest {
    /**
     * Each gets the mounts as its arguments, in which PE n uses the folder n, and throws if it finds a fault. They share
     * the server's folder, so each keeps to names of its own.
     */
    private static final List<Class<?>> PROGRAMS =
            List.of(NfsFilesProgram.class, NfsCheckpointProgram.class, NfsJournalProgram.class);

    @TestFactory
    @Timeout(value = 16, unit = TimeUnit.MINUTES)
    Stream<DynamicTest> programsRunOnTwoNfsClients(@TempDir Path share) throws IOException {
        Files.write(
                share.resolve("programs"), PROGRAMS.stream().map(Class::getName).toList());
        Guest guest = Guest.run(share, NfsTest.class.getResource("nfs-boot.sh"));
        return PROGRAMS.stream()
                .map(program -> dynamicTest(
                        program.getSimpleName(),
                        () -> guest.step(program.getName()).expectSuccess()));
    }
}
