package org.jshmem.collectives;

import java.util.BitSet;
import org.jshmem.bootstrap.Attendance;
import org.jshmem.collectives.wire.Pacer;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.mca.Fault;
import org.jshmem.spml.CollectiveStatus.StalledCall;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiting;
import org.jspecify.annotations.Nullable;

/**
 * The slow path of a group's waits: finds out why one lasts, and ends it if it is in vain.
 *
 * <p>A stalled PE shows its {@link Card} and reads that of the PE it waits for, less and less often. PEs in the same call
 * cannot deadlock, so in a mismatch some PE waits for one in another call, and sees it. Its failure then travels back
 * along the chains of waiting PEs.
 */
final class Watch implements Pacer, WaitReason {
    private static final long FIRST_GAP_NANOS = 10_000_000;
    private static final long MAX_GAP_NANOS = 500_000_000;
    private static final long STRAGGLER_NANOS = 2_000_000_000;
    private static final long DEADLOCK_NANOS = 2_000_000_000;

    /** Unwinds a call that has changed nothing yet, so that it can start again in a later attempt. */
    static final class Restart extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Restart() {
            super(null, null, false, false);
        }
    }

    private final Seat seat;
    private final Position position;
    private final Signature signature;
    private final Whereabouts whereabouts;
    private final Waiting waiting;
    private final Card own;
    private final Card theirs;

    /** The thread that is in a call, or 0. A thread only compares it with its own id, so a stale value does no harm. */
    private long callerId;

    private boolean interruptible;
    private boolean stalled;
    private long stalledSince;
    private long nextLook;
    private long gap;
    private long failedRound = -1;

    /** An interrupt that has not yet been able to end the call. The thread's flag is clear meanwhile. */
    private @Nullable Fault interrupt;

    /** The latest failure that left the group fit for its next call. */
    private @Nullable Fault orderly;

    private @Nullable String brokenBecause;

    Watch(Seat seat, Position position, Signature signature, Whereabouts whereabouts) {
        this.seat = seat;
        this.position = position;
        this.signature = signature;
        this.whereabouts = whereabouts;
        this.waiting = seat.member().waiting();
        this.own = new Card(seat, position.groupId());
        this.theirs = new Card(seat, position.groupId());
    }

    /** Starts a call, or throws if an earlier one was given up halfway. */
    void enter(boolean interruptible) {
        this.interruptible = interruptible;
        callerId = Thread.currentThread().threadId();
        if (brokenBecause != null) {
            waiting.checkJob();
            throw new IllegalStateException(brokenBecause);
        }
    }

    @Override
    public long idle(long state, int peer) {
        return waiting.idle(state, this, peer, 0);
    }

    @Override
    public void onInterrupt(Waiting pacer, long peer, long unused) {
        if (!interruptible) {
            return;
        }
        Fault fault = waiting.interruption(this, peer, unused);
        // Peers may already have freed their gates when a team is being destroyed.
        if (signature.call() == Call.DESTROY) {
            throw fault;
        }
        var _ = Thread.interrupted();
        interrupt = fault;
        yieldTo(fault);
    }

    @Override
    public String describe(long peer, long unused) {
        return call() + Attendance.describe(absentees());
    }

    boolean isInCall() {
        return callerId == Thread.currentThread().threadId();
    }

    /** For the thread that is in the call. Unlike {@link #describe}, it asks no PE over the network. */
    StalledCall stalledCall() {
        String absent = seat.shape().hosts() == 1
                ? Attendance.describe(absentees())
                : Attendance.blank(position.groupId(), callsEntered());
        return new StalledCall(call() + absent, stalled ? System.nanoTime() - stalledSince : 0);
    }

    int callsEntered() {
        return position.callsEntered();
    }

    @Override
    public void check(long peer, long unused) {
        long now = System.nanoTime();
        if (!stalled) {
            stalled = true;
            stalledSince = now;
            gap = FIRST_GAP_NANOS;
            nextLook = now + gap;
            own.show(Card.Status.WAITING, position, position.turn(), signature);
        }
        if (now - nextLook < 0) {
            return;
        }
        gap = Math.min(2 * gap, MAX_GAP_NANOS);
        nextLook = now + gap;
        if (failedRound == position.round()
                && now - stalledSince < STRAGGLER_NANOS
                && !absentees().isEmpty()) {
            // Another failure would replace the note of the last, which some members may have yet to read.
            return;
        }
        boolean suspect = now - stalledSince > DEADLOCK_NANOS && whereabouts.announce(position.groupId());
        int end = peer == EVERYONE ? seat.size() : (int) peer + 1;
        for (int pe = Math.max(0, (int) peer); pe < end; pe++) {
            look(pe);
            if (suspect) {
                lookElsewhere(pe);
            }
        }
        if (interrupt != null) {
            yieldTo(interrupt);
        }
    }

    /** Whether the group can carry on after this exception. If not, it says so to peers and to later calls. */
    boolean survives(Throwable failure) {
        if (failure.equals(orderly)) {
            return true;
        }
        if (brokenBecause == null) {
            Fault.Kind kind = failure instanceof Fault fault ? fault.kind() : Fault.Kind.SYSTEM;
            String cause = failure instanceof Fault ? failure.getMessage() : failure.toString();
            breakWith(new Fault(
                    kind == Fault.Kind.INTERRUPTED ? Fault.Kind.SYSTEM : kind,
                    "No more collectives are possible on " + Wording.team(seat) + ", since PE "
                            + seat.member().rank() + " gave up halfway through " + Wording.call(signature) + ": "
                            + cause));
        }
        return false;
    }

    /** Ends a call, however it went. */
    void leave() {
        callerId = 0;
        if (stalled) {
            stalled = false;
            whereabouts.retract();
        }
        if (interrupt != null) {
            interrupt = null;
            Thread.currentThread().interrupt();
        }
    }

    private String call() {
        return Wording.call(signature) + " on " + Wording.team(seat);
    }

    /** The world ranks of the members that have yet to enter this call. */
    private BitSet absentees() {
        BitSet absent = new BitSet();
        for (int pe = 0; pe < seat.size(); pe++) {
            absent.set(seat.worldPe(pe), position.isAbsent(pe));
        }
        return absent;
    }

    private void yieldTo(Fault interruption) {
        if (withdraw()) {
            orderly = interruption;
            throw interruption;
        }
    }

    private boolean withdraw() {
        long turn = position.turn();
        boolean withdrawn = position.withdraw();
        if (withdrawn) {
            own.show(Card.Status.WITHDRAWN, position, turn, signature);
        }
        return withdrawn;
    }

    private void look(int pe) {
        if (!theirs.read(pe) || theirs.round() > position.round()) {
            return;
        }
        long ahead = theirs.round() < position.round() ? -1 : theirs.turn() - position.turn();
        if (theirs.status() == Card.Status.BROKEN) {
            Fault fault = theirs.readNote(pe);
            if (fault != null) {
                breakWith(fault);
                throw fault;
            }
        } else if (ahead > 0 || (ahead == 0 && theirs.status() == Card.Status.FAILED)) {
            Fault fault = theirs.readNote(pe);
            if (fault != null) {
                throw fail(fault);
            }
        } else if (ahead == 0 && theirs.attempt() > position.attempt()) {
            position.catchUp(theirs.attempt());
            stalled = false;
            whereabouts.retract();
            throw new Restart();
        } else if (ahead == 0 && differs()) {
            String message = Wording.mismatch(seat, signature, pe, theirs.signature());
            throw fail(new Fault(Fault.Kind.MISMATCH, message));
        }
    }

    private boolean differs() {
        return theirs.status() == Card.Status.WAITING
                && theirs.attempt() == position.attempt()
                && theirs.tag() != position.tag(signature);
    }

    /** Ends the call if a member stays away because it waits, in another group, for this PE. */
    private void lookElsewhere(int pe) {
        Watch other = whereabouts.find(seat, pe);
        int worldPe = seat.worldPe(pe);
        if (other != null && !other.equals(this) && other.isAwaitedBy(worldPe) && position.isAbsent(pe) && withdraw()) {
            String message = Wording.deadlock(seat, signature, pe, other.seat, other.theirs.signature());
            other.awaitWithdrawal(worldPe);
            orderly = new Fault(Fault.Kind.MISMATCH, message);
            throw orderly;
        }
    }

    /** Whether a member is in a call that this PE has yet to make, or lingers after withdrawing from it. */
    private boolean isAwaitedBy(int worldPe) {
        int pe = seat.rankOf(worldPe);
        return pe >= 0
                && theirs.read(pe)
                && (theirs.status() == Card.Status.WAITING || theirs.status() == Card.Status.WITHDRAWN)
                && theirs.turn() > position.turn();
    }

    /**
     * Lingers until the member whose card was just read has seen the deadlock too, lest this PE's next call be taken for
     * the one that it waits for. It may be watching a third PE instead, so this has a limit.
     */
    private void awaitWithdrawal(int worldPe) {
        long tag = theirs.tag();
        long start = System.nanoTime();
        while (isAwaitedBy(worldPe)
                && theirs.status() == Card.Status.WAITING
                && theirs.tag() == tag
                && System.nanoTime() - start < STRAGGLER_NANOS) {
            waiting.checkJob();
            Waiting.nap(FIRST_GAP_NANOS);
        }
    }

    private Fault fail(Fault fault) {
        failedRound = position.round();
        own.note(fault);
        own.show(Card.Status.FAILED, position, position.turn(), signature);
        orderly = fault;
        return fault;
    }

    private void breakWith(Fault fault) {
        brokenBecause = fault.getMessage();
        // Once the job has ended the peers know anyway, and the heap may be gone.
        if (seat.member().job().ending() == null && seat.heap().scope().isAlive()) {
            own.note(fault);
            own.show(Card.Status.BROKEN, position, position.turn(), signature);
        }
    }
}
