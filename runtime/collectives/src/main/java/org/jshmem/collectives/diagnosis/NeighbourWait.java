package org.jshmem.collectives.diagnosis;

import java.util.function.BooleanSupplier;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.NeighbourCall;
import org.jshmem.collectives.diagnosis.CallStatusRecord.CallStatus;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.NeighbourLink;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a neighbour's message, and ends the wait if the message will never come. That is so if the neighbour has not
 * sent it, and yet has started a neighbour call at this position or waits in a later collective.
 *
 * <p>The PE that finds this out fails the group's next collective without making it. Every other member comes to wait
 * in that collective or for a neighbour that has failed, and learns of the failure as of any other mismatch.
 */
public final class NeighbourWait implements WaitReason {
    private final GroupMember member;
    private final CallSequence sequence;
    private final MismatchDetector detector;
    private final CrossTeamWaits crossTeamWaits;
    private final BooleanSupplier asyncCallPending;
    private final Waiter waiter;
    private final CallStatusRecord theirs;

    private @Nullable StalledWait current;

    // These describe the wait until it stalls, so that a short one allocates nothing.
    private @Nullable NeighbourLink link;
    private @Nullable NeighbourCall call;
    private boolean interruptible;
    private long stalledSince;

    /** A wait that has lasted long enough to be looked into. */
    private static final class StalledWait {
        final CallSignature signature;
        long nextLook;
        long gap;
        boolean peerWentElsewhere;

        StalledWait(CallSignature signature) {
            this.signature = signature;
        }
    }

    public NeighbourWait(
            GroupMember member,
            CallSequence sequence,
            MismatchDetector detector,
            CrossTeamWaits crossTeamWaits,
            BooleanSupplier asyncCallPending) {
        this.asyncCallPending = asyncCallPending;
        this.member = member;
        this.sequence = sequence;
        this.detector = detector;
        this.crossTeamWaits = crossTeamWaits;
        this.waiter = member.environment().waiter();
        this.theirs = new CallStatusRecord(member, sequence.groupId());
    }

    public void await(NeighbourLink link, NeighbourCall call, long position, boolean interruptible) {
        this.link = link;
        this.call = call;
        this.interruptible = interruptible;
        stalledSince = 0;
        try {
            for (long state = Waiter.START; !link.hasArrived(); ) {
                state = waiter.idle(state, this, link.peer(), position);
            }
        } finally {
            this.call = null;
            if (current != null) {
                current = null;
                crossTeamWaits.retract();
            }
        }
    }

    @Override
    public String describe(long peer, long position) {
        return (call == null ? "a call" : call.describe()) + " on " + CallDescriptions.team(member)
                + ", in which its neighbour PE " + member.worldPe((int) peer) + " has not sent its values";
    }

    @Override
    public void onInterrupt(Waiter peerWait, long peer, long position) {
        if (interruptible) {
            WaitReason.super.onInterrupt(peerWait, peer, position);
        }
    }

    @Override
    public void check(long peer, long position) {
        // While an asynchronous call runs, its thread has the group's sequence and its card.
        if (link == null || call == null || asyncCallPending.getAsBoolean()) {
            return;
        }
        Fault earlier = detector.lastMismatch();
        if (earlier != null) {
            throw earlier;
        }
        long now = System.nanoTime();
        stalledSince = stalledSince == 0 ? now : stalledSince;
        long firstGap = MismatchDetector.FIRST_GAP_NANOS * waiter.slowdown();
        if (current == null && now - stalledSince >= firstGap) {
            current = new StalledWait(CallSignature.awaitingNeighbour(call, (int) peer, position));
            current.gap = firstGap;
            current.nextLook = now + firstGap;
            detector.showNeighbourWait(current.signature);
        }
        if (current != null && now - current.nextLook >= 0) {
            long waited = now - stalledSince;
            current.gap = Math.min(2 * current.gap, waiter.longestPause(MismatchDetector.MAX_GAP_NANOS, waited));
            current.nextLook = now + current.gap;
            look(current, link, position, waited);
        }
    }

    private void look(StalledWait stalled, NeighbourLink link, long position, long waited) {
        int peer = link.peer();
        // A peer publishes these after it has sent, so they must be read before asking whether it has.
        boolean shown = theirs.read(peer);
        long theirPosition = member.load(peer, member.block(peer) + GroupBlockLayout.POSITION);
        if (link.peerHasSent()) {
            return;
        }
        if (shown && (theirs.status() == CallStatus.BROKEN || theirs.turn() > sequence.turn())) {
            lookAtCollective(stalled.signature, peer);
        }
        if (theirPosition >= position) {
            boolean described = shown
                    && theirs.status() == CallStatus.AWAITING_NEIGHBOUR
                    && theirs.signature().position() == theirPosition;
            if (described) {
                throw mismatch(CallDescriptions.mismatch(member, stalled.signature, peer, theirs.signature()));
            }
            // A peer that has only just arrived will soon show which call it is in.
            if (stalled.peerWentElsewhere && waited > MismatchDetector.MAX_GAP_NANOS) {
                throw mismatch(CallDescriptions.otherCall(member, stalled.signature, peer));
            }
            stalled.peerWentElsewhere = true;
        } else if (waited > MismatchDetector.DEADLOCK_NANOS && crossTeamWaits.announce(sequence.groupId())) {
            detector.requireNoDeadlock(stalled.signature, peer);
        }
    }

    private void lookAtCollective(CallSignature own, int peer) {
        boolean inNextTurn = theirs.turn() == sequence.turn() + 1;
        if (inNextTurn && theirs.status() == CallStatus.WAITING) {
            throw mismatch(CallDescriptions.mismatch(member, own, peer, theirs.signature()));
        }
        Fault note = inNextTurn && theirs.status() == CallStatus.WITHDRAWN ? null : theirs.readNote(peer);
        if (note != null) {
            throw theirs.status() == CallStatus.BROKEN ? note : detector.failNextCall(note);
        }
    }

    private Fault mismatch(String message) {
        return detector.failNextCall(new Fault(Fault.FaultKind.MISMATCH, message));
    }
}
