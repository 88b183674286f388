package org.jshmem.collectives;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jshmem.collectives.diagnosis.NeighbourWait;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.NeighbourLink;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;
import org.jspecify.annotations.Nullable;

/**
 * Runs one group's {@link NeighbourCall}s, for one thread at a time.
 *
 * <p>The <b>position</b> numbers the group's calls of both kinds, and the <b>history</b> is a hash of the neighbour
 * calls since the last blocking collective. A message's tag covers both, and the next collective's tag covers the
 * history. So once two PEs have made different calls, neither accepts anything more from the other, and
 * {@link NeighbourWait} finds out why they wait.
 *
 * <p>A call that is given up, as after an interrupt, has sent its messages, and neighbours may have used them. So the
 * same call takes up where it stopped. A collective that succeeds proves that nobody has used them, and voids them.
 */
final class NeighbourMessenger {
    private final GroupMember member;
    private final NeighbourWait wait;
    private final long groupId;
    private final List<NeighbourLink> active = new ArrayList<>();

    // Both are made at the first call, which most groups never see.
    private @Nullable NeighbourLink[] links = {};
    private @Nullable Port port;

    private long position;
    private long history;
    private int callsInHistory;

    /** Keeps tags from before a mismatch apart from later ones, whose positions start again. */
    private long generation;

    /** The call whose messages are sent, until its neighbours' are received. */
    private @Nullable NeighbourCall running;

    private @Nullable AbandonedCall abandoned;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record AbandonedCall(long identity, String description, long[] messageHashes) {}

    NeighbourMessenger(GroupMember member, NeighbourWait wait, long groupId) {
        this.member = member;
        this.wait = wait;
        this.groupId = groupId;
    }

    boolean isRunning() {
        return running != null;
    }

    /** Sends the call's messages. Returns true if an interrupted try has sent them already. */
    boolean start(NeighbourCall call) {
        AbandonedCall earlier = abandoned;
        if (earlier != null) {
            requireSame(earlier, call);
        } else {
            send(call);
        }
        abandoned = null;
        running = call;
        return earlier != null;
    }

    /** Whether all messages are here, so that {@link #await} would not wait. */
    boolean haveArrived() {
        boolean arrived = true;
        boolean remote = false;
        for (int n = 0; n < active.size(); n++) {
            arrived &= active.get(n).hasArrived();
            remote |= !active.get(n).isMapped();
        }
        if (arrived && remote) {
            // A PE that is late for every call would otherwise never poll, so each message would wake the transport's
            // thread in the middle of its work, and keep it late.
            member.environment().waiter().poll();
        }
        return arrived;
    }

    void await(boolean interruptible) {
        for (int n = 0; n < active.size(); n++) {
            wait.await(active.get(n), Objects.requireNonNull(running), position + 1, interruptible);
        }
    }

    void receive() {
        NeighbourCall call = Objects.requireNonNull(running);
        for (int n = 0; n < active.size(); n++) {
            active.get(n).receive(call);
        }
        position++;
        history = CallSignature.mix(history + call.identity());
        callsInHistory++;
        running = null;
    }

    /** Ends a call, however it went. */
    void leave() {
        NeighbourCall call = running;
        running = null;
        if (call != null && member.isInJob()) {
            abandoned = new AbandonedCall(call.identity(), call.describe(), messageHashes(call));
            active.forEach(NeighbourLink::quiet);
        }
    }

    /** What the signature of a blocking collective includes: half of the history, and the number of its calls. */
    long history() {
        return history << Integer.SIZE | Integer.toUnsignedLong(callsInHistory);
    }

    /** After a mismatch the members are at different calls. Each forgets its own, before their next collective. */
    void forgetCalls() {
        allLinks().forEach(NeighbourLink::quiet);
        history = 0;
        callsInHistory = 0;
        position = 0;
        publish(0);
    }

    /** That collective has succeeded, so nobody uses the links, and they can start afresh. */
    void restart() {
        release();
        generation++;
    }

    void collectiveSucceeded() {
        // One step would give the next call the position that an abandoned one has published.
        position += 2;
        history = 0;
        callsInHistory = 0;
        abandoned = null;
    }

    void release() {
        allLinks().forEach(NeighbourLink::release);
        Arrays.fill(links, null);
    }

    private void send(NeighbourCall call) {
        long place = CallSignature.mix(CallSignature.mix(groupId + generation) + position);
        long tag = CallSignature.mix(CallSignature.mix(place + history) + call.identity());
        active.clear();
        for (int pe = call.nextNeighbour(0); pe >= 0; pe = call.nextNeighbour(pe + 1)) {
            active.add(linkTo(pe));
            active.getLast().prepare(call, tag);
        }
        for (int n = 0; n < active.size(); n++) {
            active.get(n).send(call);
        }
        publish(position + 1);
    }

    private NeighbourLink linkTo(int pe) {
        if (port == null) {
            port = member.openHaloPort();
            links = new NeighbourLink[member.size()];
        }
        NeighbourLink link = links[pe];
        if (link == null) {
            link = new NeighbourLink(member, port, pe);
            links[pe] = link;
        }
        return link;
    }

    private Stream<NeighbourLink> allLinks() {
        return Arrays.stream(links).filter(Objects::nonNull);
    }

    private void publish(long started) {
        WordAccess.store(member.heap(), member.block(member.rank()) + GroupBlockLayout.POSITION, Long.BYTES, started);
    }

    private void requireSame(AbandonedCall earlier, NeighbourCall call) {
        boolean sameCall = earlier.identity == call.identity();
        if (!sameCall || !Arrays.equals(earlier.messageHashes, messageHashes(call))) {
            throw new IllegalStateException("PE " + member.environment().rank() + " was interrupted in "
                    + earlier.description + " after it had sent its values to its neighbours, and "
                    + (sameCall ? "has changed those values since" : "now calls " + call.describe())
                    + ". Repeat the interrupted call first, with the same values. If no PE has completed it, a"
                    + " barrier of the team cancels it.");
        }
    }

    private long[] messageHashes(NeighbourCall call) {
        return active.stream()
                .mapToLong(link -> {
                    long[] words = new long[Math.toIntExact(Math.ceilDiv(call.bytesTo(link.peer()), Long.BYTES))];
                    call.pack(link.peer(), MemorySegment.ofArray(words), 0);
                    return Arrays.stream(words).reduce(0, (hash, word) -> CallSignature.mix(hash + word));
                })
                .toArray();
    }
}
