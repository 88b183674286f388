package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.Compare;
import org.jshmem.PeerFailedException;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
    @Everywhere
    void anInnerFinishIsOnlyABarrier(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(1);
        Shmem inner = Shmem.init();
        assertThat(inner).isSameAs(shmem);
        Shmem.run(innermost -> assertThat(innermost).isSameAs(shmem));
        array.put(0, 5, Pes.next(shmem));
        inner.finish();
        assertThat(array.getLocal(0)).isEqualTo(5);
        assertThat(Shmem.isInitialized()).isTrue();
    }

    @Test
    void initAfterTheLastFinishStartsAfresh() {
        assertThat(Shmem.isInitialized()).isFalse();
        for (int round = 0; round < 2; round++) {
            Shmem shmem = Shmem.init();
            try {
                assertThat(Shmem.isInitialized()).isTrue();
                assertThat(shmem.mallocInt(1).atomicFetchInc(0, 0)).isZero();
                assertThatIllegalStateException()
                        .isThrownBy(() -> Shmem.builder().set("spml", "tcp").init())
                        .withMessageContaining("spml");
            } finally {
                shmem.finish();
            }
            assertThat(Shmem.isInitialized()).isFalse();
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> Shmem.builder().pes(2).init())
                .withMessageContaining("Shmem.run");
        assertThat(Shmem.vendor() + " " + Shmem.specificationVersion()).isEqualTo("JSHMEM 1.6");
    }

    @ShmemTest(pes = 1, spml = "shm", settings = "shmem_symmetric_size=1m")
    void anInnerInitMayRepeatASettingButNotChangeIt(Shmem shmem) {
        Shmem inner = Shmem.builder().set("shmem_symmetric_size", "1024k").init();
        assertThat(inner).isSameAs(shmem);
        inner.finish();
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> Shmem.builder().set("SHMEM_SYMMETRIC_SIZE", "2m").init())
                .withMessageContaining("shmem_symmetric_size");
    }

    @Test
    void theBuildersLastValueWinsInAnyLetterCase() {
        for (List<String> names : List.of(List.of("shmem_pes", "SHMEM_PES"), List.of("SHMEM_PES", "shmem_pes"))) {
            Shmem.builder()
                    .set(names.getFirst(), "1")
                    .set(names.getLast(), "2")
                    .run(shmem -> assertThat(shmem.nPes()).isEqualTo(2));
        }
    }

    @Test
    void anInitWithNoFinishIsReported() {
        assertThatThrownBy(() -> Shmem.builder().pes(2).run(_ -> Shmem.init())).hasMessageContaining("no finish()");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void globalExitEndsEveryPeAndNeverReturns(String spml) {
        for (int status : new int[] {0, 42}) {
            AtomicInteger carriedOn = new AtomicInteger();
            PeerFailedException thrown = catchThrowableOfType(
                    PeerFailedException.class,
                    () -> job(spml).run(shmem -> {
                        SymmetricLongArray flag = shmem.mallocLong(1);
                        try {
                            switch (shmem.myPe()) {
                                case 0 -> shmem.globalExit(status);
                                case 1 -> shmem.barrierAll();
                                default -> flag.waitUntil(0, Compare.EQ, 1);
                            }
                        } catch (RuntimeException _) {
                            // A program's own handler must not keep its PE alive.
                        }
                        carriedOn.incrementAndGet();
                    }));
            assertThat(thrown == null ? 0 : thrown.status()).isEqualTo(status);
            assertThat(carriedOn).hasValue(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aPeThatThrowsEndsEveryKindOfWait(String spml) throws InterruptedException {
        IOException cause = new IOException("no such luck");
        BlockingQueue<PeerFailedException> echoes = new LinkedBlockingQueue<>();
        assertThatThrownBy(() -> job(spml).pes(5).run(shmem -> {
                    SymmetricLongArray flag = shmem.mallocLong(1);
                    var lock = shmem.newLock();
                    if (shmem.myPe() == 4) {
                        lock.lock();
                    }
                    shmem.barrierAll();
                    flag.atomicInc(0, 4);
                    if (shmem.myPe() == 4) {
                        flag.waitUntil(0, Compare.EQ, 5);
                        throw cause;
                    }
                    echoes.add(catchThrowableOfType(PeerFailedException.class, () -> {
                        switch (shmem.myPe()) {
                            case 0 -> shmem.barrierAll();
                            case 1 -> flag.waitUntil(0, Compare.EQ, 1);
                            case 2 -> lock.lock();
                            default -> {
                                while (!flag.test(0, Compare.EQ, 1)) {
                                    Thread.onSpinWait();
                                }
                            }
                        }
                    }));
                }))
                .isInstanceOf(PeerFailedException.class)
                .hasMessageContainingAll("PE 4", "no such luck")
                .hasCause(cause);
        for (int i = 0; i < 4; i++) {
            assertThat(echoes.take().pe()).isEqualTo(4);
        }
    }

    @Test
    void aFailureThatCannotBeDescribedStillEndsTheJob() {
        Error shortage = new OutOfMemoryError("no room for a message");
        assertThatThrownBy(() -> job("shm").run(shmem -> {
                    if (shmem.myPe() == 1) {
                        throw new IOException() {
                            @Override
                            public String getMessage() {
                                throw shortage;
                            }
                        };
                    }
                    shmem.barrierAll();
                }))
                .isInstanceOf(PeerFailedException.class)
                .hasMessageContaining("PE 1")
                .hasCause(shortage);
    }

    private static Shmem.Builder job(String spml) {
        return Shmem.builder().pes(3).set("spml", spml);
    }
}
