package org.jshmem.mailbox;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.mca.errors.Throwables;
import org.jshmem.memheap.HeapSettings;
import org.jshmem.spml.MailboxProgress;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.SpmlSettings;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/** One PE's open mailboxes. Thread-safe. */
public final class Mailboxes implements MailboxProgress {
    /** Leaves room for a PE's number above the offset of any block. */
    private static final int BLOCK_ID_BITS = 40;

    final Waiter waiter;
    private final Spml spml;
    private final Runnable peOpenCheck;
    private final Supplier<@Nullable CallScope> waitTimer;
    final BiFunction<MailboxParts, MessageDispatcher, MessageDispatcher> handlerTimer;
    private volatile LocalMailbox[] open = {};

    /**
     * The JIT inlines nothing through a handle that is not a constant. Otherwise it would compile all that moves batches
     * into each of the PE's waits, for a tenth of a second each time.
     */
    private final MethodHandle serveEach = findServeEach();

    /**
     * @param peOpenCheck throws if the PE has left its job
     * @param waitTimer tells monitoring that a send begins to wait for room
     * @param handlerTimer wraps a handler for monitoring, or returns it as it is
     */
    public Mailboxes(
            Spml spml,
            Runnable peOpenCheck,
            Supplier<@Nullable CallScope> waitTimer,
            BiFunction<MailboxParts, MessageDispatcher, MessageDispatcher> handlerTimer) {
        this.spml = spml;
        this.waiter = spml.environment().waiter();
        this.peOpenCheck = peOpenCheck;
        this.waitTimer = waitTimer;
        this.handlerTimer = handlerTimer;
    }

    /** Collective on the group. The number counts the group's mailboxes, from 1. */
    public <T extends LocalMailbox> T create(
            CollectiveGroup group, CallSubject messageType, int number, Function<MailboxParts, T> constructor) {
        PeEnvironment pe = spml.environment();
        MailboxLayout layout = new MailboxLayout(group.size(), pe.settings().get(HeapSettings.POOL_SIZE));
        HostRoutes routes = new HostRoutes(group.hosts(), group.rank());
        boolean isRouted = routes.areUsed(pe.settings().get(SpmlSettings.MAILBOX_ROUTING));
        long[] blocks;
        try (CallScope _ = group.compound(CollectiveCall.NEW_MAILBOX)) {
            new SubjectCall(group, CollectiveCall.NEW_MAILBOX, messageType, 0).reduce(ReduceOperator.SUM, 0);
            long bytes = (isRouted ? 2 : 1) * layout.blockBytes();
            blocks = group.allocateBlocks(CollectiveCall.NEW_MAILBOX, bytes, MailboxLayout.ALIGNMENT, "a mailbox");
        }
        Port port = spml.open(TrafficClass.INTERNAL, group.worldPes());
        MailboxMemory memory =
                new MailboxMemory(layout, port, pe.heap().memory(), pe.heap().pool(), blocks, group.rank());
        BatchChannel channel = new BatchChannel(memory, isRouted ? routes : null, pe);
        CallSubject subject = new CallSubject(number, "mailbox " + number + " of " + messageType.name(), "");
        long idInJob = ((long) group.worldPes()[0] << BLOCK_ID_BITS) + blocks[0] / MailboxLayout.ALIGNMENT + 1;
        T mailbox = constructor.apply(new MailboxParts(this, group, subject, idInJob, channel));
        add(mailbox);
        channel.moveInBackground();
        return mailbox;
    }

    @Override
    public boolean serve() {
        try {
            return (boolean) serveEach.invokeExact(this);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    @SuppressWarnings("UnusedMethod") // The handle calls it.
    private boolean serveEach() {
        long threadId = Thread.currentThread().threadId();
        boolean moved = false;
        for (LocalMailbox mailbox : open) {
            moved |= mailbox.serve(threadId);
        }
        return moved;
    }

    @Override
    public void wakeRelays() {
        for (LocalMailbox mailbox : open) {
            mailbox.channel.wakeRelay();
        }
    }

    @Override
    public boolean isInHandler() {
        long threadId = Thread.currentThread().threadId();
        for (LocalMailbox mailbox : open) {
            if (mailbox.inbox.handlerThreadId == threadId) {
                return true;
            }
        }
        return false;
    }

    /** A step of a compound call on the world: throws on all PEs if any team's mailbox has an unhandled message. */
    public void requireDrained(CollectiveGroup world, CollectiveCall call) {
        UndrainedCheck.run(world, call, List.of(open));
    }

    /** Collective, before a group is destroyed: frees its mailboxes, or throws if one has an unhandled message. */
    public void freeAll(CollectiveGroup group) {
        List<LocalMailbox> ofGroup = Stream.of(open)
                .filter(mailbox -> mailbox.parts.group().equals(group))
                .toList();
        if (!ofGroup.isEmpty()) {
            try (CallScope _ = group.compound(CollectiveCall.DESTROY)) {
                UndrainedCheck.run(group, CollectiveCall.DESTROY, ofGroup);
                ofGroup.forEach(mailbox -> mailbox.channel.stop());
                group.sync(CollectiveCall.DESTROY);
            }
            ofGroup.forEach(mailbox -> mailbox.release("this mailbox's team has been destroyed"));
        }
    }

    /** Makes the next send to each PE take the path on which a task with a journal is refused. */
    public void checkNextSends() {
        Stream.of(open).forEach(mailbox -> mailbox.outboxes.hideFromSends());
    }

    /** Makes every later call throw. */
    public void closeAll(String reason) {
        Stream.of(open).forEach(mailbox -> mailbox.close(reason));
    }

    void checkPeOpen() {
        peOpenCheck.run();
    }

    @Nullable
    CallScope timeWaitForRoom() {
        return waitTimer.get();
    }

    synchronized void remove(LocalMailbox freed) {
        open = Stream.of(open).filter(mailbox -> !mailbox.equals(freed)).toArray(LocalMailbox[]::new);
    }

    private static MethodHandle findServeEach() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(Mailboxes.class, "serveEach", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private synchronized void add(LocalMailbox mailbox) {
        open = Stream.concat(Stream.of(open), Stream.of(mailbox)).toArray(LocalMailbox[]::new);
        waiter.serve(this);
    }
}
