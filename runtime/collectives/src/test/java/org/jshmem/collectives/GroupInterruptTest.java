package org.jshmem.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.jshmem.collectives.ElementType.LONG;
import static org.jshmem.collectives.ReduceOperator.SUM;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupInterruptTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void anInterruptedCallSaysWhoIsMissingAndCountsAsNeverMade(String transport) {
        TestPe.run(4, transport, pe -> {
            if (pe.rank() == 1) {
                for (int i = 0; i < 3; i++) {
                    assertThat(interrupted(() -> pe.world().sync(CollectiveCall.BARRIER)))
                            .hasMessageContaining(
                                    "barrier() on the team of all 4 PEs, where PEs 0,2-3 have not arrived");
                }
            }
            pe.meet();
            new CollectiveExercise(pe, pe.world(), 3).everything(3);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void pesThatWereWaitingCarryOnAndNeverSeeTheWithdrawnValue(String transport) {
        CountDownLatch withdrawn = new CountDownLatch(1);
        TestPe.run(4, transport, pe -> {
            if (pe.rank() == 0) {
                interrupted(() -> pe.world().reduceValue(SUM, LONG, 1000));
                withdrawn.countDown();
            } else if (pe.rank() == 3) {
                withdrawn.await();
            }
            assertThat(pe.world().reduceValue(SUM, LONG, pe.rank())).isEqualTo(6);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "mixed"})
    void callsThatAreRetriedAfterRandomInterruptsGiveTheRightAnswers(String transport) {
        TestPe.run(3, transport, pe -> {
            Random random = new Random(pe.rank());
            for (int round = 0; round < 60; round++) {
                Thread.sleep(random.nextInt(2));
                if (random.nextInt(4) == 0) {
                    Thread.currentThread().interrupt();
                }
                long[] values = new long[round % 2 == 0 ? 1 : 5000];
                Arrays.fill(values, round + pe.rank());
                Runnable call = () -> pe.world().reduceArray(SUM, LONG, values, values.length);
                Fault fault = catchThrowableOfType(Fault.class, call::run);
                boolean wasInterrupted = Thread.interrupted();
                if (fault != null) {
                    assertThat(wasInterrupted).isTrue();
                    call.run();
                }
                assertThat(values).containsOnly(3L * round + 3);
            }
        });
    }

    @Test
    void anInterruptedDestroyLeavesTheTeamRefusedOnAllPes() {
        TestPe.run(2, "shm", pe -> {
            CollectiveGroup team = pe.split(0);
            if (pe.rank() == 0) {
                interrupted(team::destroy);
            }
            pe.meet();
            if (pe.rank() == 1) {
                assertThat(catchThrowableOfType(Fault.class, () -> team.sync(CollectiveCall.SYNC)))
                        .hasMessageContaining("PE 0 gave up halfway through destroy()");
            }
            assertThatIllegalStateException()
                    .isThrownBy(() -> team.sync(CollectiveCall.SYNC))
                    .withMessageContaining("No more collectives are possible");
            pe.world().sync(CollectiveCall.SYNC);
        });
    }

    private static Fault interrupted(Runnable call) {
        Thread.currentThread().interrupt();
        Fault fault = catchThrowableOfType(Fault.class, call::run);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(fault.kind()).isEqualTo(Fault.FaultKind.INTERRUPTED);
        return fault;
    }
}
