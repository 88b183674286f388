package org.jshmem.mailbox;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jshmem.values.KeyHash;

/**
 * Drains some mailboxes of one team, and finds the end by Mattern's four-counter method. The PEs repeat a reduction, the
 * <i>wave</i>, and handle messages while they wait in it. All is handled when a wave finds as many bytes handled as sent,
 * and that no PE has done either since the wave before.
 */
final class MailboxDrain implements WaitReason {
    /** The low bits of a wave's sum count the PEs that have been active; the rest are the bytes under way. */
    private static final int ACTIVE_BITS = 22;

    /** Short waves never wait long enough to notice an interrupt, so after these the drain looks for itself. */
    private static final int WAVES_BEFORE_INTERRUPT = 16;

    private final LocalMailbox[] drained;
    private final long[] trafficAtThisWave;
    private final CollectiveGroup group;
    private final Waiter waiter;
    private final CallSubject subject;
    private final SubjectCall waves;

    /** With the call FREE_MAILBOX, it also frees them. */
    MailboxDrain(CollectiveCall call, List<LocalMailbox> mailboxes) {
        MailboxParts first = mailboxes.getFirst().parts;
        this.drained = mailboxes.toArray(new LocalMailbox[0]);
        this.trafficAtThisWave = new long[drained.length];
        this.group = first.group();
        this.waiter = first.mailboxes().waiter;
        this.subject = drained.length == 1 ? first.subject() : jointSubject(mailboxes);
        this.waves = new SubjectCall(group, call, subject, 0);
    }

    /** The PEs may name the mailboxes in any order, and more than once. */
    static MailboxDrain ofAll(List<LocalMailbox> mailboxes) {
        LocalMailbox first = mailboxes.getFirst();
        for (LocalMailbox mailbox : mailboxes) {
            if (!mailbox.parts.group().equals(first.parts.group())) {
                throw new IllegalArgumentException("drainAll needs mailboxes of one team, but " + first + " and "
                        + mailbox + " belong to different ones. Make them all on a team that has all their PEs.");
            }
        }
        Comparator<LocalMailbox> byId =
                Comparator.comparingLong(mailbox -> mailbox.parts.subject().identity());
        return new MailboxDrain(
                CollectiveCall.DRAIN, mailboxes.stream().distinct().sorted(byId).toList());
    }

    void run() {
        waiter.checkNotInHandler("make a collective call");
        int begun = 0;
        try {
            for (; begun < drained.length; begun++) {
                drained[begun].beginHandling(this);
            }
            runCollective();
        } finally {
            while (begun > 0) {
                drained[--begun].endHandling();
            }
        }
    }

    @Override
    public String describe(long a, long b) {
        return "the end of drain() of " + subject.name();
    }

    boolean hasFailure() {
        for (LocalMailbox mailbox : drained) {
            if (mailbox.inbox.hasFailure()) {
                return true;
            }
        }
        return false;
    }

    /** Called from within a wait. The answers leave at once, since a PE may need one before it joins the drain. */
    void afterHandling() {
        sendAll();
        if (hasFailure()) {
            group.withdrawFromStep();
        }
    }

    private void runCollective() {
        try {
            sendAll();
            // A peer may need this PE's messages or answers before it joins the team's asynchronous calls.
            for (long state = Waiter.START; !hasFailure() && group.hasPendingCall(); ) {
                state = waiter.idle(state, this, 0, 0);
            }
            throwFailure();
            try (CallScope _ = group.compound(waves.call())) {
                repeatWaves();
                if (waves.call() == CollectiveCall.FREE_MAILBOX) {
                    free(drained[0]);
                }
            }
        } finally {
            // A handler's exception replaces the one with which it made this PE leave a wave.
            throwFailure();
        }
    }

    private void repeatWaves() {
        boolean isOver = false;
        for (int wave = 0; !isOver; wave++) {
            if (wave >= WAVES_BEFORE_INTERRUPT && Thread.currentThread().isInterrupted()) {
                throw waiter.translate(waiter.interruption(this, 0, 0));
            }
            waiter.checkJob();
            drained[0].parts.mailboxes().serve();
            throwFailure();
            isOver = wave();
        }
        for (LocalMailbox mailbox : drained) {
            mailbox.channel.nextRound();
            mailbox.inbox.isInMidRound = false;
        }
    }

    /** Returns whether the drain is over. */
    private boolean wave() {
        long unhandled = 0;
        boolean wasActive = false;
        for (int i = 0; i < drained.length; i++) {
            LocalMailbox mailbox = drained[i];
            unhandled += mailbox.unhandledBytes();
            trafficAtThisWave[i] = mailbox.outboxes.encodedBytes() + mailbox.inbox.handledBytes;
            wasActive |= trafficAtThisWave[i] != mailbox.trafficAtLastWave;
        }
        // A PE may leave between waves and come back, so no wave has all PEs for certain.
        group.allowInterrupt();
        long sum = waves.reduce(ReduceOperator.SUM, (unhandled << ACTIVE_BITS) + (wasActive ? 1 : 0));
        for (int i = 0; i < drained.length; i++) {
            drained[i].trafficAtLastWave = trafficAtThisWave[i];
        }
        return sum == 0;
    }

    private void free(LocalMailbox mailbox) {
        mailbox.channel.stop();
        waves.reduce(ReduceOperator.SUM, 0);
        mailbox.release("this mailbox has been freed");
    }

    private void sendAll() {
        for (LocalMailbox mailbox : drained) {
            mailbox.outboxes.sendAll();
        }
    }

    private void throwFailure() {
        for (LocalMailbox mailbox : drained) {
            mailbox.inbox.throwFailure();
        }
    }

    private static CallSubject jointSubject(List<LocalMailbox> mailboxes) {
        long identity = 0;
        for (LocalMailbox mailbox : mailboxes) {
            identity = KeyHash.of(identity + mailbox.parts.subject().identity());
        }
        String names = mailboxes.stream().map(LocalMailbox::toString).collect(Collectors.joining(" and "));
        return new CallSubject(identity, names, "");
    }
}
