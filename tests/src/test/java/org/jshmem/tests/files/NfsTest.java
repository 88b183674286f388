package org.jshmem.tests.files;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Everything that two hosts do with one folder, on real NFS. The {@link NfsGuest} boots once for all programs. */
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
        NfsGuest guest = NfsGuest.run(share, PROGRAMS);
        return PROGRAMS.stream()
                .map(program -> dynamicTest(program.getSimpleName(), () -> guest.expectSuccess(program)));
    }
}
