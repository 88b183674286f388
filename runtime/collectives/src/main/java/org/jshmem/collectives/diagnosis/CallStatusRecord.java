package org.jshmem.collectives.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;

/**
 * What a PE says about itself in its block when a collective stalls or fails, for its peers to read. There is no lock:
 * a checksum tells a whole card from one that is being written, or from memory that now belongs to another group.
 *
 * <pre>
 * | checksum | round | turn | epoch | status | tag | fault kind | note length | note hash | signature ... |
 * </pre>
 *
 * The note lies beside the card, and is the message of the PE's latest failure.
 */
final class CallStatusRecord {
    enum CallStatus {
        /** In the call of its turn. */
        WAITING,
        /** It has withdrawn from that call. */
        WITHDRAWN,
        /** The call has failed, as it will on all members. */
        FAILED,
        /** It gave up halfway, and will never use the group again. */
        BROKEN,
        /** Its turn is over, and it waits in a call of neighbours. */
        AWAITING_NEIGHBOUR
    }

    private static final CallStatus[] STATUSES = CallStatus.values();
    private static final int CHECKSUM = 0;
    private static final int ROUND = 1;
    private static final int TURN = 2;
    private static final int EPOCH = 3;
    private static final int STATUS = 4;
    private static final int TAG = 5;
    private static final int KIND = 6;
    private static final int NOTE_LENGTH = 7;
    private static final int NOTE_HASH = 8;
    private static final int SIGNATURE = 9;

    private final GroupMember member;
    private final long groupId;
    private final long[] words = new long[SIGNATURE + CallSignature.WORDS];

    CallStatusRecord(GroupMember member, long groupId) {
        this.member = member;
        this.groupId = groupId;
    }

    /** Publishes this PE's card for the given turn. */
    void show(CallStatus status, CallSequence sequence, long turn, CallSignature signature) {
        words[ROUND] = sequence.round();
        words[TURN] = turn;
        words[EPOCH] = sequence.epoch();
        words[STATUS] = status.ordinal();
        words[TAG] = sequence.tag(signature);
        signature.write(words, SIGNATURE);
        words[CHECKSUM] = checksum();
        member.publish(GroupBlockLayout.CARD, words, (long) words.length * Long.BYTES);
    }

    /** Attaches a failure to the cards that are shown from now on. */
    void note(Fault fault) {
        byte[] text = fault.getMessage().getBytes(UTF_8);
        byte[] kept = Arrays.copyOf(text, Math.min(text.length, GroupBlockLayout.NOTE_BYTES));
        member.publish(GroupBlockLayout.NOTE, kept, kept.length);
        words[KIND] = fault.kind().ordinal();
        words[NOTE_LENGTH] = kept.length;
        words[NOTE_HASH] = Arrays.hashCode(kept);
    }

    /** Makes this a copy of a member's card, and says whether there was a whole one. */
    boolean read(int pe) {
        member.read(pe, GroupBlockLayout.CARD, words, (long) words.length * Long.BYTES);
        return words[CHECKSUM] == checksum();
    }

    /** The failure on the card that was read from that member, or null if its note has been replaced since. */
    @Nullable
    Fault readNote(int pe) {
        byte[] text = new byte[(int) words[NOTE_LENGTH]];
        member.read(pe, GroupBlockLayout.NOTE, text, text.length);
        if (Arrays.hashCode(text) != words[NOTE_HASH]) {
            return null;
        }
        return new Fault(Fault.FaultKind.values()[(int) words[KIND]], new String(text, UTF_8));
    }

    long round() {
        return words[ROUND];
    }

    long turn() {
        return words[TURN];
    }

    int epoch() {
        return (int) words[EPOCH];
    }

    CallStatus status() {
        return STATUSES[(int) words[STATUS]];
    }

    long tag() {
        return words[TAG];
    }

    CallSignature signature() {
        return CallSignature.read(words, SIGNATURE);
    }

    private long checksum() {
        long sum = groupId;
        for (int i = CHECKSUM + 1; i < words.length; i++) {
            sum = CallSignature.mix(sum + words[i]);
        }
        return sum;
    }
}
