package org.jshmem.collectives.diagnosis;

import java.util.Arrays;
import java.util.BitSet;
import org.jshmem.bootstrap.job.CollectiveAttendance;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.PeerWait;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.CollectiveStatus.StalledCall;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * The slow path of a group's waits: finds out why one lasts, and ends it if it is in vain.
 *
 * <p>A stalled PE shows its {@link CallStatusRecord} and reads that of the PE it waits for, less and less often. PEs in the same call
 * cannot deadlock, so in a mismatch some PE waits for one in another call, and sees it. Its failure then travels back
 * along the chains of waiting PEs.
 */
public final class MismatchDetector implements PeerWait, WaitReason {
    static final long FIRST_GAP_NANOS = 10_000_000;
    static final long MAX_GAP_NANOS = 500_000_000;
    static final long DEADLOCK_NANOS = 2_000_000_000;
    private static final long STRAGGLER_NANOS = 2_000_000_000;
    private static final int MEMBERS_PER_LOOK = 32;

    /** Unwinds a call that has changed nothing yet, so that it can start again in a later epoch. */
    public static final class CallRestart extends RuntimeException {
        private static final long serialVersionUID = 1L;

        CallRestart() {
            super(null, null, false, false);
        }
    }

    private final GroupMember member;
    private final CallSequence sequence;
    private final CallSignature signature;
    private final CrossTeamWaits crossTeamWaits;
    private final Waiter waiter;
    private final CallStatusRecord own;
    private final CallStatusRecord theirs;

    /** The thread that is in a call, or 0. A thread only compares it with its own id, so a stale value does no harm. */
    private long callerId;

    private boolean interruptible;
    private boolean wantsToWithdraw;
    private boolean stalled;
    private long stalledSince;
    private long nextLook;
    private long gap;
    private int[] hostMembers = {};
    private int nextMember;
    private long failedRound = -1;

    /** An interrupt that has not yet been able to end the call. The thread's flag is clear meanwhile. */
    private @Nullable Fault interrupt;

    /** The latest failure that left the group fit for its next call. */
    private @Nullable Fault recoverableFailure;

    private @Nullable String brokenBecause;

    /** An asynchronous call's thread may set it. */
    private volatile @Nullable Fault lastMismatch;

    public MismatchDetector(
            GroupMember member, CallSequence sequence, CallSignature signature, CrossTeamWaits crossTeamWaits) {
        this.member = member;
        this.sequence = sequence;
        this.signature = signature;
        this.crossTeamWaits = crossTeamWaits;
        this.waiter = member.environment().waiter();
        this.own = new CallStatusRecord(member, sequence.groupId());
        this.theirs = new CallStatusRecord(member, sequence.groupId());
    }

    /** Starts a call, or throws if an earlier one was given up halfway. */
    public void enter(boolean interruptible) {
        this.interruptible = interruptible;
        callerId = Thread.currentThread().threadId();
        if (brokenBecause != null) {
            waiter.checkJob();
            throw new IllegalStateException(brokenBecause);
        }
    }

    @Override
    public long idle(long state, int peer) {
        return waiter.idle(state, this, peer, 0);
    }

    @Override
    public void onInterrupt(Waiter peerWait, long peer, long unused) {
        if (!interruptible) {
            return;
        }
        Fault fault = waiter.interruption(this, peer, unused);
        // Peers may already have freed their gates when a team is being destroyed.
        if (signature.call() == CollectiveCall.DESTROY) {
            throw fault;
        }
        var _ = Thread.interrupted();
        interrupt = fault;
        throwIfWithdrawn(fault);
    }

    @Override
    public String describe(long peer, long unused) {
        return call() + CollectiveAttendance.describe(absentees());
    }

    /** Makes the next look withdraw from this thread's call, if it is in one. */
    public void requestWithdrawal() {
        if (isInCall() && !wantsToWithdraw) {
            wantsToWithdraw = true;
            nextLook = System.nanoTime();
        }
    }

    public boolean isInCall() {
        return callerId == Thread.currentThread().threadId();
    }

    /** For the thread that is in the call. Unlike {@link #describe}, it asks no PE over the network. */
    StalledCall stalledCall() {
        String absent = member.hostLayout().hosts() == 1
                ? CollectiveAttendance.describe(absentees())
                : CollectiveAttendance.placeholder(sequence.groupId(), callsEntered());
        return new StalledCall(call() + absent, stalled ? System.nanoTime() - stalledSince : 0);
    }

    int callsEntered() {
        return sequence.callsEntered();
    }

    @Override
    public void check(long peer, long unused) {
        long now = System.nanoTime();
        if (!stalled) {
            stalled = true;
            stalledSince = now;
            gap = FIRST_GAP_NANOS * waiter.slowdown();
            nextLook = now + gap;
            own.show(CallStatusRecord.CallStatus.WAITING, sequence, sequence.turn(), signature);
        }
        if (now - nextLook < 0) {
            return;
        }
        gap = Math.min(2 * gap, waiter.longestPause(MAX_GAP_NANOS, now - stalledSince));
        nextLook = now + gap;
        if (failedRound == sequence.round()
                && now - stalledSince < STRAGGLER_NANOS
                && !absentees().isEmpty()) {
            // Another failure would replace the note of the last, which some members may have yet to read.
            return;
        }
        boolean suspectsDeadlock = now - stalledSince > DEADLOCK_NANOS && crossTeamWaits.announce(sequence.groupId());
        if (peer == WHOLE_HOST) {
            examineHostMembers(suspectsDeadlock);
        } else {
            examine((int) peer, suspectsDeadlock);
        }
        if (interrupt != null) {
            throwIfWithdrawn(interrupt);
        } else if (wantsToWithdraw) {
            throwIfWithdrawn(waiter.interruption(this, peer, unused));
        }
    }

    /** Whether the group can carry on after this exception. If not, it says so to peers and to later calls. */
    public boolean tryCarryOnAfter(Throwable failure) {
        if (failure.equals(recoverableFailure)) {
            return true;
        }
        if (brokenBecause == null) {
            Fault.FaultKind kind = failure instanceof Fault fault ? fault.kind() : Fault.FaultKind.SYSTEM;
            String cause = failure instanceof Fault ? failure.getMessage() : failure.toString();
            markGroupBroken(new Fault(
                    kind == Fault.FaultKind.INTERRUPTED ? Fault.FaultKind.SYSTEM : kind,
                    "No more collectives are possible on " + CallDescriptions.team(member) + ", since PE "
                            + member.environment().rank() + " gave up halfway through "
                            + CallDescriptions.call(signature) + ": "
                            + cause));
        }
        return false;
    }

    /** Ends a call, however it went. */
    public void leave() {
        callerId = 0;
        wantsToWithdraw = false;
        if (stalled) {
            stalled = false;
            crossTeamWaits.retract();
        }
        if (interrupt != null) {
            interrupt = null;
            Thread.currentThread().interrupt();
        }
    }

    /** The mismatch that all members have met since their last blocking collective, or null. */
    public @Nullable Fault lastMismatch() {
        return lastMismatch;
    }

    public void forgetMismatch() {
        lastMismatch = null;
    }

    void showNeighbourWait(CallSignature call) {
        own.show(CallStatusRecord.CallStatus.AWAITING_NEIGHBOUR, sequence, sequence.turn(), call);
    }

    /** Fails the group's next collective without making it. */
    Fault failNextCall(Fault fault) {
        sequence.enter();
        return fail(fault);
    }

    /** Throws if the neighbour that this PE waits for is itself waiting for this PE, in another group. */
    void requireNoDeadlock(CallSignature call, int neighbour) {
        MismatchDetector other = crossTeamWaits.find(member, neighbour);
        if (other != null && !other.equals(this) && other.isAwaitedBy(member.worldPe(neighbour))) {
            throw deadlock(call, neighbour, other);
        }
    }

    private String call() {
        return CallDescriptions.callOnTeam(signature, member);
    }

    /** The world ranks of the members that have yet to enter this call. */
    private BitSet absentees() {
        BitSet absent = new BitSet();
        for (int pe = 0; pe < member.size(); pe++) {
            absent.set(member.worldPe(pe), sequence.isAbsent(pe));
        }
        return absent;
    }

    private void throwIfWithdrawn(Fault interruption) {
        if (withdraw()) {
            recoverableFailure = interruption;
            throw interruption;
        }
    }

    private boolean withdraw() {
        long turn = sequence.turn();
        boolean withdrawn = sequence.withdraw();
        if (withdrawn) {
            own.show(CallStatusRecord.CallStatus.WITHDRAWN, sequence, turn, signature);
        }
        return withdrawn;
    }

    /**
     * Looks at the members on this host, since reading another host's status record would open a connection. Among many that would
     * be quadratic work, so it takes the next few in turn, and those at each power of two, along which a failure reaches
     * everyone in a logarithmic number of looks.
     */
    private void examineHostMembers(boolean suspectsDeadlock) {
        if (hostMembers.length == 0) {
            hostMembers = member.hostLayout().membersWith(member.rank());
        }
        int size = hostMembers.length;
        for (int i = 0; i < Math.min(size, MEMBERS_PER_LOOK); i++) {
            examine(hostMembers[(nextMember + i) % size], suspectsDeadlock);
        }
        if (size > MEMBERS_PER_LOOK) {
            nextMember = (nextMember + MEMBERS_PER_LOOK) % size;
            int place = Arrays.binarySearch(hostMembers, member.rank());
            for (int distance = 1; distance < size; distance *= 2) {
                examine(hostMembers[(place + distance) % size], suspectsDeadlock);
            }
        }
    }

    private void examine(int pe, boolean suspectsDeadlock) {
        compareWithStatusOf(pe);
        if (suspectsDeadlock) {
            checkForDeadlockWith(pe);
        }
    }

    private void compareWithStatusOf(int pe) {
        if (!theirs.read(pe) || theirs.round() > sequence.round()) {
            return;
        }
        long ahead = theirs.round() < sequence.round() ? -1 : theirs.turn() - sequence.turn();
        if (theirs.status() == CallStatusRecord.CallStatus.BROKEN) {
            Fault fault = theirs.readNote(pe);
            if (fault != null) {
                markGroupBroken(fault);
                throw fault;
            }
        } else if (ahead > 0 || (ahead == 0 && theirs.status() == CallStatusRecord.CallStatus.FAILED)) {
            Fault fault = theirs.readNote(pe);
            if (fault != null) {
                throw fail(fault);
            }
        } else if (ahead == 0 && theirs.epoch() > sequence.epoch()) {
            sequence.catchUp(theirs.epoch());
            stalled = false;
            crossTeamWaits.retract();
            throw new CallRestart();
        } else if (ahead == 0 && peerIsInAnotherCall()) {
            String message = CallDescriptions.mismatch(member, signature, pe, theirs.signature());
            throw fail(new Fault(Fault.FaultKind.MISMATCH, message));
        }
    }

    private boolean peerIsInAnotherCall() {
        return theirs.status() == CallStatusRecord.CallStatus.WAITING
                && theirs.epoch() == sequence.epoch()
                && theirs.tag() != sequence.tag(signature);
    }

    /** Ends the call if a member stays away because it waits, in another group, for this PE. */
    private void checkForDeadlockWith(int pe) {
        MismatchDetector other = crossTeamWaits.find(member, pe);
        int worldPe = member.worldPe(pe);
        if (other != null && !other.equals(this) && other.isAwaitedBy(worldPe) && sequence.isAbsent(pe) && withdraw()) {
            recoverableFailure = deadlock(signature, pe, other);
            throw recoverableFailure;
        }
    }

    private Fault deadlock(CallSignature call, int pe, MismatchDetector other) {
        String message = CallDescriptions.deadlock(member, call, pe, other.member, other.theirs.signature());
        other.awaitWithdrawal(member.worldPe(pe));
        return new Fault(Fault.FaultKind.MISMATCH, message);
    }

    /** Whether a member is in a call that this PE has yet to make, or lingers after withdrawing from it. */
    private boolean isAwaitedBy(int worldPe) {
        int pe = member.rankOf(worldPe);
        if (pe < 0 || !theirs.read(pe)) {
            return false;
        }
        return switch (theirs.status()) {
            case WAITING, WITHDRAWN -> theirs.turn() > sequence.turn();
            case AWAITING_NEIGHBOUR ->
                theirs.signature().root() == member.rank()
                        && theirs.signature().position()
                                > member.load(member.rank(), member.block(member.rank()) + GroupBlockLayout.POSITION);
            case FAILED, BROKEN -> false;
        };
    }

    /**
     * Lingers until the member whose status record was just read has seen the deadlock too, lest this PE's next call be taken for
     * the one that it waits for. It may be watching a third PE instead, so this has a limit.
     */
    private void awaitWithdrawal(int worldPe) {
        long tag = theirs.tag();
        long start = System.nanoTime();
        while (isAwaitedBy(worldPe)
                && theirs.status() != CallStatusRecord.CallStatus.WITHDRAWN
                && theirs.tag() == tag
                && System.nanoTime() - start < STRAGGLER_NANOS) {
            waiter.checkJob();
            Waiter.nap(FIRST_GAP_NANOS);
        }
    }

    private Fault fail(Fault fault) {
        failedRound = sequence.round();
        lastMismatch = fault;
        own.note(fault);
        own.show(CallStatusRecord.CallStatus.FAILED, sequence, sequence.turn(), signature);
        recoverableFailure = fault;
        return fault;
    }

    private void markGroupBroken(Fault fault) {
        brokenBecause = fault.getMessage();
        // Once the job has ended the peers know anyway, and the heap may be gone.
        if (member.isInJob()) {
            own.note(fault);
            own.show(CallStatusRecord.CallStatus.BROKEN, sequence, sequence.turn(), signature);
        }
    }
}
