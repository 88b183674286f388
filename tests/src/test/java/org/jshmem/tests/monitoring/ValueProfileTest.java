package org.jshmem.tests.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.Counters;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValueProfileTest {
    @Test
    void aProfileNamesTheProgramsCallsAndNotTheirSteps(@TempDir Path folder) throws IOException {
        Shmem.builder()
                .pes(3)
                .set("monitoring_enable", "1")
                .set("monitoring_filename", folder.resolve("job").toString())
                .run(shmem -> {
                    Team world = shmem.world();
                    shmem.monitor().reset();
                    Mailbox<String> mail = world.newMailbox(String.class);
                    mail.onMessage((_, _) -> {});
                    mail.send("a message", 0);
                    mail.drain();
                    mail.free();
                    world.exchange(String.class, List.of("an item"), _ -> 1);
                    world.collect(String.class, "a value");
                    assertThat(shmem.monitor().counters().waitCount(Counters.Wait.COLLECTIVE))
                            .isEqualTo(5);
                });
        assertThat(Files.readString(folder.resolve("job.0.jprof")))
                .contains("newMailbox", "drain", "freeMailbox", "exchange", "collect")
                .doesNotContain("reduce", "Object");
    }
}
