package org.jshmem.tests.conformance;

import java.util.stream.Stream;
import org.jshmem.spml.reordering.ReorderedRuns;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The library keeps its promises over a transport that keeps no more order than it must. */
class ReorderedJobsTest {
    @TestFactory
    Stream<DynamicTest> theCommonestCallsOnThreePes() {
        ReorderedRuns runs = ReorderedRuns.inPlaceOfTcp().skipping("\\b(?!3 )\\d+ PEs|mixed$");
        return Stream.concat(
                runs.of(
                        "org.jshmem.tests.conformance",
                        "AtomicsTest",
                        "CollectivesTest",
                        "ContextsTest",
                        "LocksTest",
                        "RemoteAccessTest"),
                runs.of("org.jshmem.tests.mailbox", "MailboxTest"));
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> samples() {
        return ReorderedRuns.inPlaceOfTcp()
                .skipping("^(?!passesAsThreads)\\w+\\(")
                .of("org.jshmem.tests.samples", "SamplesTest");
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> conformance() {
        return ReorderedRuns.inPlaceOfTcp()
                .of(
                        "org.jshmem.tests.conformance",
                        "AlltoallvTest",
                        "AsyncCollectivesTest",
                        "AtomicsTest",
                        "CollectivesTest",
                        "ContextsTest",
                        "IndexedAccessTest",
                        "InterruptTest",
                        "LifecycleTest",
                        "LocksTest",
                        "MemoryTest",
                        "MismatchTest",
                        "ModelTest",
                        "OrderingTest",
                        "OverlapTest",
                        "RemoteAccessTest",
                        "TeamMemoryTest",
                        "TeamSumTest",
                        "TeamsTest",
                        "UnsignedTest",
                        "ValueCollectivesTest",
                        "WaitsTest");
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> mailboxes() {
        return ReorderedRuns.inPlaceOfTcp()
                .of(
                        "org.jshmem.tests.mailbox",
                        "MailboxTest",
                        "MailboxRoomTest",
                        "MailboxRoutingTest",
                        "MailboxThreadsTest",
                        "UnhandledMessagesTest");
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> tasks() {
        return ReorderedRuns.inPlaceOfShm().of("org.jshmem.tests.tasks", "TasksTest", "SortTest", "JournalTest");
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> checkpoints() {
        return ReorderedRuns.inPlaceOfTcp().of("org.jshmem.tests.checkpoint", "CheckpointTest");
    }
}
