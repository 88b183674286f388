package org.jshmem.bootstrap.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.Deadline;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class HubTest {
    @Test
    void exchangesAnyTextUpToTheLimit() {
        try (LocalJob job = new LocalJob(5, 5)) {
            List<String> values =
                    List.of("", "a b\n\0=", "\u20AC".repeat(HubMessage.MAX_TEXT), "x", "y".repeat(50_000));
            for (int round = 0; round < 3; round++) {
                assertThat(LocalJob.together(5, rank -> job.pes.get(rank).exchange(values.get(rank))))
                        .containsOnly(values);
            }
            assertThatThrownBy(() -> job.pes.getFirst().exchange("x".repeat(HubMessage.MAX_TEXT + 1)))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void anInterruptStaysPendingAndBreaksNothing() {
        try (LocalJob job = new LocalJob(3, 3)) {
            assertThat(LocalJob.together(3, rank -> {
                        Thread.currentThread().interrupt();
                        return job.pes.get(rank).exchange("v").size() == 3 && Thread.interrupted();
                    }))
                    .containsOnly(true);
        }
    }

    @Test
    void pesShareASecretThatOtherJobsLack() {
        try (LocalJob job = new LocalJob(2, 2);
                LocalJob other = new LocalJob(1, 1)) {
            assertThat(job.pes.get(0).secret().encode())
                    .isEqualTo(job.pes.get(1).secret().encode())
                    .isNotEqualTo(other.pes.get(0).secret().encode());
        }
    }

    @Test
    void allAgreeOnOneOfManySimultaneousCauses() {
        try (LocalJob job = new LocalJob(5, 5)) {
            List<JobEnding> seen = LocalJob.together(5, rank -> {
                job.pes.get(rank).end(JobEnding.failure(rank, "PE " + rank + " threw", "trace"));
                return job.pes.get(rank).ending();
            });
            assertThat(seen).containsOnly(job.hub.ending().join());
        }
    }

    @Test
    void anEndingBreaksAnExchangeAndReachesLateComers() {
        try (LocalJob job = new LocalJob(3, 2)) {
            job.pes.get(1).end(JobEnding.exit(1, 0));
            assertThatThrownBy(() -> job.pes.get(0).exchange(""))
                    .isInstanceOfSatisfying(
                            Fault.class, fault -> assertThat(fault.kind()).isEqualTo(Fault.FaultKind.EXITED));
            job.join();
            assertThat(job.endingSeenBy(2)).isEqualTo(JobEnding.exit(1, 0));
            assertThat(job.endingSeenBy(2).report()).isEmpty();
        }
    }

    @Test
    void anExitStatusNamesTheSignal() {
        try (LocalJob job = new LocalJob(3, 3)) {
            job.hub.exited(1, "node2", 137);
            assertThat(job.hub.ending()).isDone();
            assertThat(job.endingSeenBy(0).summary()).isEqualTo("PE 1 (node2) was killed by signal 9");
            assertThat(job.endingSeenBy(2).status()).isEqualTo(137);
        }
    }

    /** A PE that dies with unread bytes resets its connection. Both jobs wait for an exit status at the same time. */
    @Test
    void aClosedOrResetConnectionIsADeathEvenWithNoExitStatus() throws IOException {
        try (LocalJob closed = new LocalJob(3, 3);
                LocalJob reset = new LocalJob(3, 2)) {
            closed.pes.get(2).close();
            try (HubSocket socket = new HubDialer(LocalJob.DEFAULTS, Deadline.NEVER).call(reset.hub.contact())) {
                var _ = new HubClient(LocalJob.DEFAULTS, 2, 3, reset.hub.contact(), socket);
                socket.socket().setSoLinger(true, 0);
            }
            for (LocalJob job : List.of(closed, reset)) {
                assertThat(job.endingSeenBy(0).summary())
                        .startsWith("PE 2 (")
                        .contains("died without calling finish()");
            }
        }
    }

    @Test
    void anExitAfterFinishIsNoEnding() {
        try (LocalJob job = new LocalJob(2, 2)) {
            job.pes.get(0).finish();
            job.pes.get(0).close();
            job.hub.exited(0, "a", 42);
            assertThat(job.hub.ending()).isNotDone();
        }
    }

    @Test
    void aPeThatNeverJoinsMattersOnlyOnceOthersWait() {
        try (LocalJob job = new LocalJob(2, 0)) {
            job.hub.exited(1, "b", 0);
            assertThat(job.hub.ending()).isNotDone();
            assertThatThrownBy(() -> job.join().exchange(""))
                    .hasMessage("PE 1 (b) exited without joining the job, while others wait for it");
        }
    }

    @Test
    void pesJoinAgainAfterFinishing() {
        try (LocalJob job = new LocalJob(3, 3)) {
            assertThatThrownBy(job.pes.get(0)::rejoin).hasMessageContaining("is PE 0 of a job already");
            for (ProcessJob pe : job.pes) {
                pe.finish();
                pe.rejoin();
            }
            LocalJob.assertExchangeWorks(job.pes);
            job.pes.forEach(ProcessJob::finish);
            job.pes.get(2).close();
            job.pes.get(0).rejoin();
            assertThatThrownBy(() -> job.pes.get(0).exchange(""))
                    .hasMessageStartingWith("PE 2")
                    .hasMessageContaining("without joining the job again");
        }
    }

    @Test
    void losingTheLauncherEndsEvenAFinishedPe() {
        try (LocalJob job = new LocalJob(3, 2)) {
            job.pes.get(1).finish();
            job.hub.close();
            assertThat(job.endingSeenBy(0).summary()).startsWith("The launcher is gone");
            assertThat(job.endingSeenBy(1).status()).isEqualTo(1);
        }
    }

    @Tag("slow")
    @Test
    void anInquiryShowsEveryPeThoughOneNeverAnswers() {
        CompletableFuture<String> never = new CompletableFuture<>();
        try (LocalJob job = new LocalJob(5, 4)) {
            job.pes.get(0).onInquiry(() -> "in a barrier");
            job.pes.get(1).onInquiry(() -> "in a barrier");
            job.pes.get(2).onInquiry(never::join);
            job.pes.get(3).finish();
            assertThat(job.hub.inquire("Stalled.").lines())
                    .satisfiesExactly(
                            line -> assertThat(line).isEqualTo("Stalled."),
                            line -> assertThat(line).isEqualTo("  PEs 0-1: in a barrier"),
                            line -> assertThat(line).startsWith("  PE 2: no answer"),
                            line -> assertThat(line).isEqualTo("  PE 3: finished"),
                            line -> assertThat(line).isEqualTo("  PE 4: not joined yet"));
        } finally {
            never.complete("");
        }
    }

    @Test
    void aTakenRankOrAnotherSizeIsRefusedAndTheJobGoesOn() {
        try (LocalJob job = new LocalJob(2, 1)) {
            assertThatThrownBy(() -> LauncherComponent.connect(LocalJob.DEFAULTS, job.hub.environment(0)))
                    .hasMessageContaining("has joined with that rank");
            Map<String, String> larger = new HashMap<>(job.hub.environment(1));
            larger.put("JSHMEM_JOB_SIZE", "3");
            assertThatThrownBy(() -> LauncherComponent.connect(LocalJob.DEFAULTS, larger))
                    .hasMessageContaining("told of 3 PEs, but the job has 2");
            job.join();
            LocalJob.assertExchangeWorks(job.pes);
        }
    }

    @Test
    void aPeThatIsShuttingDownAddsNoReportOfItsOwn() {
        try (LocalJob job = new LocalJob(2, 2);
                CapturedStderr stderr = new CapturedStderr()) {
            ProcessJob pe = job.pes.get(1);
            pe.close();
            pe.end(JobEnding.failure(1, "PE 1 cannot start", ""));
            assertThat(pe.ending()).isNotNull();
            assertThat(stderr.printed).isEmpty();
        }
    }

    @Test
    void aStallReportThatNobodyReadsDoesNotKeepTheJobFromEnding() throws InterruptedException {
        try (LocalJob job = new LocalJob(2, 2);
                CapturedStderr stderr = new CapturedStderr()) {
            job.pes.get(0).reportStall("Stalled.");
            assertThat(stderr.printed.take()).startsWith("jshmem: warning: Stalled.");
            job.hub.exited(1, "b", 143);
            assertThat(job.endingSeenBy(0).status()).isEqualTo(143);
        }
    }
}
