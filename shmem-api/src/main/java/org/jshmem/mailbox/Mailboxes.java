package org.jshmem.mailbox;

import java.util.List;
import java.util.stream.Stream;
import org.jshmem.Mailbox;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.memheap.HeapRegion;
import org.jshmem.memheap.HeapSettings;
import org.jshmem.runtime.Checks;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.runtime.ValueCollective;
import org.jshmem.spml.MailboxProgress;
import org.jshmem.spml.SpmlSettings;
import org.jshmem.spml.TrafficClass;
import org.jshmem.values.ValueType;

/** One PE's open mailboxes. Thread-safe. */
public final class Mailboxes implements MailboxProgress {
    private final PeRuntime pe;
    private volatile AbstractMailbox<?>[] open = {};

    public Mailboxes(PeRuntime pe) {
        this.pe = pe;
    }

    /** Collective on the group. The number counts the group's mailboxes, from 1. */
    public <M> Mailbox<M> create(CollectiveGroup group, Class<M> messageClass, int number) {
        ValueType<M> type = ValueType.of(Checks.notNull("type", messageClass));
        MailboxLayout layout =
                new MailboxLayout(group.size(), pe.environment.settings().get(HeapSettings.POOL_SIZE));
        HeapRegion pool = pe.environment.heap().pool();
        HostRoutes routes = new HostRoutes(group.hosts(), group.rank());
        boolean isRouted = routes.areUsed(pe.environment.settings().get(SpmlSettings.MAILBOX_ROUTING));
        long[] blocks;
        try (CallScope _ = group.compound(CollectiveCall.NEW_MAILBOX)) {
            new SubjectCall(group, CollectiveCall.NEW_MAILBOX, ValueCollective.subject(type), 0)
                    .reduce(ReduceOperator.SUM, 0);
            long bytes = (isRouted ? 2 : 1) * layout.blockBytes();
            blocks = group.allocateBlocks(CollectiveCall.NEW_MAILBOX, bytes, MailboxLayout.ALIGNMENT, "a mailbox");
        }
        MailboxMemory memory = new MailboxMemory(
                layout, pe.spml.open(TrafficClass.INTERNAL, group.worldPes()), pe.memory, pool, blocks, group.rank());
        CallSubject subject = new CallSubject(number, "mailbox " + number + " of " + type.name(), "");
        AbstractMailbox<M> mailbox = SpecializedClasses.mailbox(
                new MailboxParts<>(pe, group, type, subject, memory, isRouted ? routes : null));
        add(mailbox);
        mailbox.channel().moveInBackground();
        return mailbox;
    }

    @Override
    public boolean serve() {
        long threadId = Thread.currentThread().threadId();
        boolean moved = false;
        for (AbstractMailbox<?> mailbox : open) {
            moved |= mailbox.serve(threadId);
        }
        return moved;
    }

    @Override
    public void wakeRelays() {
        for (AbstractMailbox<?> mailbox : open) {
            mailbox.channel().wakeRelay();
        }
    }

    @Override
    public boolean isInHandler() {
        long threadId = Thread.currentThread().threadId();
        for (AbstractMailbox<?> mailbox : open) {
            if (mailbox.isHandlingOn(threadId)) {
                return true;
            }
        }
        return false;
    }

    /** Collective, before a group is destroyed: frees its mailboxes, and drops their messages. */
    public void discardAll(CollectiveGroup group) {
        List<AbstractMailbox<?>> its =
                Stream.of(open).filter(mailbox -> mailbox.group().equals(group)).toList();
        if (!its.isEmpty()) {
            // Until all are here, one may be waiting for room in a mailbox.
            group.sync(CollectiveCall.DESTROY);
            its.forEach(mailbox -> mailbox.channel().stop());
            group.sync(CollectiveCall.DESTROY);
            its.forEach(mailbox -> mailbox.release("this mailbox's team has been destroyed"));
        }
    }

    /** Makes every later call throw. */
    public void closeAll(String reason) {
        Stream.of(open).forEach(mailbox -> mailbox.close(reason));
    }

    synchronized void forget(AbstractMailbox<?> freed) {
        open = Stream.of(open).filter(mailbox -> !mailbox.equals(freed)).toArray(AbstractMailbox<?>[]::new);
    }

    private synchronized void add(AbstractMailbox<?> mailbox) {
        open = Stream.concat(Stream.of(open), Stream.of(mailbox)).toArray(AbstractMailbox<?>[]::new);
        pe.waiter.serve(this);
    }
}
