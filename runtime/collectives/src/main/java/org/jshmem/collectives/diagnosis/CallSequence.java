package org.jshmem.collectives.diagnosis;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.spml.AtomicOp;

/**
 * How far one PE has come in a group's sequence of collectives.
 *
 * <p>The <b>turn</b> counts calls, and the <b>round</b> those that succeeded; a call succeeds on all members or on none.
 * The <b>attempt</b> grows when an interrupted PE withdraws from a call: the others then start theirs again. Withdrawing
 * is safe only while some member has not entered and never will in this attempt. So each PE's gate word holds its turn
 * and its least attempt, and entering races with a withdrawer's compare-and-swap on that one word.
 */
public final class CallSequence {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final long ONE_TURN = 1L << 32;

    private final GroupMember member;
    private final long groupId;
    private final long gate;
    private long round;
    private long turn;
    private int attempt;

    public CallSequence(GroupMember member, long groupId) {
        this.member = member;
        this.groupId = groupId;
        this.gate = member.block(member.rank()) + GroupBlockLayout.GATE;
    }

    public long groupId() {
        return groupId;
    }

    public long round() {
        return round;
    }

    long turn() {
        return turn;
    }

    int attempt() {
        return attempt;
    }

    /** The lower half of the turn, for any thread to read. */
    int callsEntered() {
        return (int) (gateOf(member.rank()) >> 32);
    }

    public long tag(CallSignature signature) {
        return signature.hash(groupId + turn * 0xA0761D6478BD642FL + attempt * 0xE7037ED1A0B428DBL);
    }

    public void enter() {
        turn++;
        attempt = Math.max(attempt, (int) (long) LONG.getAndAdd(member.heap(), gate, ONE_TURN));
    }

    public void succeed() {
        round++;
    }

    void catchUp(int laterAttempt) {
        attempt = laterAttempt;
    }

    /** Whether a member has yet to enter this turn. */
    boolean isAbsent(int pe) {
        return isBehind(gateOf(pe));
    }

    /** Takes back {@link #enter}, unless all members have entered. */
    boolean withdraw() {
        for (int pe = 0; pe < member.size(); pe++) {
            if (bar(pe)) {
                turn--;
                attempt++;
                long _ = (long) LONG.getAndAdd(member.heap(), gate, -ONE_TURN);
                return true;
            }
        }
        return false;
    }

    /** Keeps a member out of this attempt, unless it has entered. */
    private boolean bar(int pe) {
        long seen = gateOf(pe);
        while (isBehind(seen)) {
            long barred = (seen & -ONE_TURN) | Math.max((int) seen, attempt + 1);
            long found = member.port()
                    .fetch(
                            pe,
                            member.block(pe) + GroupBlockLayout.GATE,
                            Long.BYTES,
                            AtomicOp.COMPARE_SWAP,
                            barred,
                            seen);
            if (found == seen) {
                return true;
            }
            seen = found;
        }
        return false;
    }

    private long gateOf(int pe) {
        return member.load(pe, member.block(pe) + GroupBlockLayout.GATE);
    }

    /** The gate holds the turn's lower half, so this compares round the circle. */
    private boolean isBehind(long gateWord) {
        return (int) (gateWord >> 32) - (int) turn < 0;
    }
}
