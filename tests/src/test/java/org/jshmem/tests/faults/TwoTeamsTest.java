package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each job has JVMs of its own, since the test runner's threads might, for all a PE knows, make the missing call. */
@Tag("slow")
class TwoTeamsTest {
    @ParameterizedTest
    @CsvSource({"'nobody, late 0', threads", "'nobody, late 2', processes"})
    void pesThatWaitForEachOtherAreBothToldAndCarryOn(String who, String pes) {
        assertThat(job(who, pes).run().expectSuccess().outLines()).containsExactly("4", "4");
    }

    @ParameterizedTest
    @CsvSource({
        "common pool, processes",
        "earlier pool, threads",
        "virtual thread, threads",
        "callback, processes",
        "thread named like ours, threads"
    })
    void thatIsNoDeadlockWhileAnyOtherThreadMayMakeTheMissingCall(String who, String pes) {
        assertThat(job(who, pes).run().expectSuccess().outLines()).containsExactly("4", "4");
    }

    private static Command job(String who, String pes) {
        return pes.equals("threads")
                ? Command.java("-Dshmem_pes=3", "-Dspml_shm_group_size=2", TwoTeamsProgram.class.getName(), who)
                : Command.jshmem("run", "-n", "3", "--oversubscribe").program(TwoTeamsProgram.class, who);
    }
}
