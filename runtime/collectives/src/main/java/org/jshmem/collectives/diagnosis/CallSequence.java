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
 * <p>The <b>turn</b> counts the calls that this PE has entered. The <b>round</b> counts those that succeeded, which is
 * the same on all members.
 *
 * <p>An interrupted PE may withdraw from a call. It then raises the <b>epoch</b>, which is part of every tag, so the
 * messages that it has sent no longer count. The other members see the new epoch, and start their call again.
 *
 * <p>A PE may withdraw only if the call cannot succeed, so some member must be absent and must stay out of this epoch.
 * For that, each PE has a <b>gate</b> word in its heap. Its upper half is the PE's turn, and its lower half is the least
 * epoch in which the PE may enter. A PE enters by an atomic add to its own gate. A withdrawing PE raises an absent
 * member's least epoch by a compare-and-swap on the same word, so exactly one of the two comes first.
 */
public final class CallSequence {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final long ONE_TURN = 1L << 32;

    private final GroupMember member;
    private final long groupId;
    private final long gate;
    private long round;
    private long turn;
    private int epoch;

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

    int epoch() {
        return epoch;
    }

    /** The low 32 bits of the turn. Any thread may call this. */
    int callsEntered() {
        return (int) (gateOf(member.rank()) >> 32);
    }

    public long tag(CallSignature signature) {
        return signature.hash(groupId + turn * 0xA0761D6478BD642FL + epoch * 0xE7037ED1A0B428DBL);
    }

    public void enter() {
        turn++;
        epoch = Math.max(epoch, (int) (long) LONG.getAndAdd(member.heap(), gate, ONE_TURN));
    }

    public void succeed() {
        round++;
    }

    void catchUp(int laterEpoch) {
        epoch = laterEpoch;
    }

    /** Whether a member has yet to enter this turn. */
    boolean isAbsent(int pe) {
        return isBehind(gateOf(pe));
    }

    /** Takes back {@link #enter}, unless all members have entered. */
    boolean withdraw() {
        for (int pe = 0; pe < member.size(); pe++) {
            if (keepOutOfEpoch(pe)) {
                turn--;
                epoch++;
                long _ = (long) LONG.getAndAdd(member.heap(), gate, -ONE_TURN);
                return true;
            }
        }
        return false;
    }

    /** Returns false if the member has entered already. */
    private boolean keepOutOfEpoch(int pe) {
        long seen = gateOf(pe);
        while (isBehind(seen)) {
            long raised = (seen & -ONE_TURN) | Math.max((int) seen, epoch + 1);
            long found = member.port()
                    .fetch(
                            pe,
                            member.block(pe) + GroupBlockLayout.GATE,
                            Long.BYTES,
                            AtomicOp.COMPARE_SWAP,
                            raised,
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

    /** A gate holds only 32 bits of the turn. Taking the difference keeps the comparison right when they overflow. */
    private boolean isBehind(long gateWord) {
        return (int) (gateWord >> 32) - (int) turn < 0;
    }
}
