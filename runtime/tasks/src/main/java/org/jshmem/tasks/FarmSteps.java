package org.jshmem.tasks;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.FailureVote;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jspecify.annotations.Nullable;

/** The collective steps of one farm. What fails on one PE is held back until the next vote, which throws on all. */
final class FarmSteps {
    /** Work that uses files. */
    @FunctionalInterface
    interface FileWork {
        void run() throws IOException;
    }

    private static final long NO_FAILURE = Long.MAX_VALUE;

    /** Ranks a failure of the operator or the journal after those of all tasks. */
    private static final long NO_TASK = NO_FAILURE - 1;

    private static final int MAX_TRACE_CHARS = 16_000;

    private record HeldFailure(
            long task, String words, @Nullable Throwable cause) {}

    final int rank;
    final int size;
    private final CollectiveGroup group;
    private final PeEnvironment me;
    private final SubjectCall steps;
    private volatile @Nullable HeldFailure failure;

    FarmSteps(CollectiveGroup group, PeEnvironment me, CallSubject subject) {
        this.group = group;
        this.me = me;
        this.rank = group.rank();
        this.size = group.size();
        this.steps = new SubjectCall(group, CollectiveCall.SYNC, subject, 0);
    }

    void taskThrew(long index, Throwable thrown) {
        hold(new HeldFailure(
                index, "task " + index + " threw on " + me.name(me.rank()) + ": " + trace(thrown), thrown));
    }

    void operatorThrew(Throwable thrown) {
        failed("combine the tasks' results", thrown);
    }

    /** The work completes "cannot". */
    void failed(String work, Throwable thrown) {
        hold(new HeldFailure(NO_TASK, me.name(me.rank()) + " cannot " + work + ": " + trace(thrown), thrown));
    }

    /** Runs code that encodes, decodes or combines results, unless this PE has failed. */
    void attempt(Runnable work) {
        String outer = me.waiter().restrictedThreads().enter("the operator of tasks");
        try {
            if (failure == null) {
                work.run();
            }
        } catch (Throwable e) {
            operatorThrew(e);
        } finally {
            me.waiter().restrictedThreads().leave(outer);
        }
    }

    /** The same for code that gives bytes. A PE that has failed gives none. */
    byte[] attemptBytes(Supplier<byte[]> work) {
        byte[][] result = {RunPackets.EMPTY};
        attempt(() -> result[0] = work.get());
        return result[0];
    }

    /** Runs work on a journal, even if this PE has failed, and returns whether it succeeded. Any thread may call it. */
    boolean attemptOn(Object journal, FileWork work) {
        // An interrupt would close a channel.
        boolean interrupted = Thread.interrupted();
        try {
            work.run();
            return true;
        } catch (Throwable e) {
            String words = me.name(me.rank()) + " cannot use the journal " + journal + ": " + reason(e);
            hold(new HeldFailure(NO_TASK, words, e instanceof Fault ? null : e));
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns if no PE has failed. Otherwise all throw, with the words of the lowest task that threw, if any did. */
    void vote() {
        HeldFailure own = failure;
        long lowest = steps.reduce(ReduceOperator.MIN, own == null ? NO_FAILURE : own.task());
        if (lowest != NO_FAILURE) {
            HeldFailure winner = own != null && own.task() == lowest ? own : null;
            String words = FailureVote.firstFailure(group, CollectiveCall.SYNC, winner == null ? null : winner.words());
            Throwable cause = winner == null ? null : winner.cause();
            throw me.waiter().translate(new Fault(Fault.FaultKind.SYSTEM, String.valueOf(words), cause));
        }
    }

    /** Whether any PE says so. */
    boolean any(boolean own) {
        return steps.reduce(ReduceOperator.MAX, own ? 1 : 0) != 0;
    }

    long leadersNumber(long own) {
        return steps.reduce(ReduceOperator.OR, rank == 0 ? own : 0);
    }

    byte[] fromLeader(byte[] bytes) {
        return steps.broadcast(bytes);
    }

    /** All PEs' bytes combined in PE order, on every PE. If the operator or any PE has failed, all throw. */
    byte[] combine(byte[] bytes, BinaryOperator<byte[]> operator) {
        byte[] combined = steps.combine(bytes, (first, second) -> attemptBytes(() -> operator.apply(first, second)));
        vote();
        return steps.broadcast(combined);
    }

    void alltoall(byte[][] blocks) {
        steps.alltoall(blocks);
    }

    private synchronized void hold(HeldFailure next) {
        HeldFailure earlier = failure;
        if (earlier == null || next.task() < earlier.task()) {
            failure = next;
        }
    }

    private static String trace(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        String trace = text.toString().stripTrailing();
        return trace.length() <= MAX_TRACE_CHARS ? trace : trace.substring(0, MAX_TRACE_CHARS) + "...";
    }

    private static String reason(Throwable thrown) {
        return switch (thrown) {
            case Fault fault -> fault.getMessage();
            case AccessDeniedException e -> "permission is denied for " + e.getFile() + ".";
            case FileAlreadyExistsException e -> e.getFile() + " is a file, and a journal is a folder.";
            case NoSuchFileException e -> e.getFile() + " is gone.";
            case IOException e -> e.getMessage() + ". The results that it holds are kept for the next run.";
            default -> trace(thrown);
        };
    }
}
