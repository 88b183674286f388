package org.jshmem.ordering;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jshmem.OpenJob;
import org.jshmem.collectives.NeighbourCall;
import org.jshmem.collectives.kernels.CurrentReduction;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.GroupMessenger;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.collectives.messaging.NeighbourLink;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.ordering.model.Protocol;
import org.jshmem.ordering.model.RedirectedAccesses;
import org.jshmem.spml.LocalBuffers;

/** The flags and messages of which all collective algorithms are made. */
final class CollectiveProtocols {
    private static final String STORE = "GroupMessenger.store:setRelease";
    private static final String AWAIT = "GroupMessenger.await:getAcquire";

    /** More than an inbox holds. */
    private static final int LARGE_WORDS = 16;

    private final OpenJob job;

    CollectiveProtocols(OpenJob job) {
        this.job = job;
    }

    List<Protocol> all() {
        return List.of(
                barrier("a barrier by dissemination", false, STORE, AWAIT),
                barrier(
                        "a barrier with a central counter",
                        true,
                        "HostGroup.count:getAndAdd",
                        "GroupMessenger.awaitWord:getAcquire"),
                exchanges("messages through the inboxes, until a bank is used again", 1, 3),
                exchanges("messages to a posted address", LARGE_WORDS, 2),
                neighbourCalls());
    }

    /** Each PE writes a word, and after the barrier reads its neighbour's. */
    private Protocol barrier(String name, boolean crowded, String... guards) {
        List<GroupMember> members = members(3, crowded);
        List<LongSupplier> actors = members.stream()
                .<LongSupplier>map(member -> () -> {
                    MemberCalls calls = new MemberCalls(member);
                    calls.begin(0);
                    calls.fill(member.rank() + 1, 1);
                    calls.views.host().sync();
                    return calls.lastWord(calls.views.all().after(1), GroupBlockLayout.NOTE, 1);
                })
                .toList();
        return new Protocol(name, actors, List.of(2L, 3L, 1L)::equals, List.of(guards));
    }

    /** In each call the PEs swap the call's number. A result has the digits that a PE has received. */
    private Protocol exchanges(String name, int words, int rounds) {
        long bytes = (long) words * Long.BYTES;
        List<LongSupplier> actors = members(2, false).stream()
                .<LongSupplier>map(member -> () -> {
                    MemberCalls calls = new MemberCalls(member);
                    int peer = 1 - member.rank();
                    long out = member.block(member.rank()) + GroupBlockLayout.NOTE;
                    long digits = 0;
                    for (int round = 0; round < rounds; round++) {
                        calls.begin(round);
                        calls.fill(round + 1, words);
                        calls.views.all().waiveBarrier(bytes);
                        calls.views.all().exchange(peer, out, bytes, peer, out + bytes, bytes);
                        digits = 10 * digits + calls.lastWord(member.rank(), GroupBlockLayout.NOTE + bytes, words);
                    }
                    return digits;
                })
                .toList();
        long expected = Long.parseLong("123".substring(0, rounds));
        return new Protocol(name, actors, List.of(expected, expected)::equals, List.of(STORE, AWAIT));
    }

    /** The first message is fetched, the second and third are put, and the fourth uses an inbox again. */
    private Protocol neighbourCalls() {
        NeighbourLink[] links = new NeighbourLink[2];
        List<LongSupplier> actors = members(2, false).stream()
                .<LongSupplier>map(member -> () -> {
                    if (links[member.rank()] != null) {
                        links[member.rank()].release();
                    }
                    NeighbourLink link = new NeighbourLink(member, member.port(), 1 - member.rank());
                    links[member.rank()] = link;
                    long digits = 0;
                    for (int round = 1; round <= 4; round++) {
                        OneWordCall call = new OneWordCall(round);
                        link.prepare(call, round);
                        link.send(call);
                        while (!link.hasArrived()) {
                            RedirectedAccesses.idle();
                        }
                        link.receive(call);
                        digits = 10 * digits + call.word[0];
                    }
                    return digits;
                })
                .toList();
        return new Protocol(
                "messages between neighbours",
                actors,
                List.of(1234L, 1234L)::equals,
                List.of("WordAccess.store:setRelease", "WordAccess.load:getAcquire"));
    }

    private List<GroupMember> members(int size, boolean crowded) {
        GroupBlockLayout layout = GroupBlockLayout.of(size, false);
        int[] pes = IntStream.range(0, size).toArray();
        long[] blocks = IntStream.of(pes)
                .mapToLong(pe ->
                        job.runtime(pe).environment.heap().pool().allocate(layout.bytes(), GroupBlockLayout.ALIGNMENT))
                .toArray();
        HostLayout oneHost = new HostLayout(new int[size], crowded);
        return IntStream.of(pes)
                .mapToObj(pe -> new GroupMember(job.runtime(pe).spml, pes, blocks, oneHost, layout))
                .toList();
    }

    /** Sends a word, and replaces it by the one received. */
    private static final class OneWordCall implements NeighbourCall {
        final long[] word;

        OneWordCall(long word) {
            this.word = new long[] {word};
        }

        @Override
        public String name() {
            return "call";
        }

        @Override
        public long identity() {
            return 0;
        }

        @Override
        public String describe() {
            return name();
        }

        @Override
        public int nextNeighbour(int from) {
            return -1;
        }

        @Override
        public long bytesTo(int neighbour) {
            return Long.BYTES;
        }

        @Override
        public long bytesFrom(int neighbour) {
            return Long.BYTES;
        }

        @Override
        public void pack(int neighbour, MemorySegment message, long offset) {
            LocalBuffers.read(word, 0, message, offset, Long.BYTES);
        }

        @Override
        public void unpack(int neighbour, MemorySegment message, long offset) {
            LocalBuffers.write(message, offset, word, 0, Long.BYTES);
        }
    }

    /** One member's side of a sequence of calls. The block's note, which only a failure uses, holds its data. */
    private static final class MemberCalls {
        private final GroupMember member;
        private final GroupMessenger messenger;
        private final GroupViews views;

        MemberCalls(GroupMember member) {
            this.member = member;
            this.messenger = new GroupMessenger(member, MemberCalls::idle, this::barrier);
            this.views = new GroupViews(member, messenger, new CurrentReduction(), new ScratchSpace(member));
        }

        void begin(int round) {
            messenger.begin((round + 1L) << 32, round);
        }

        void fill(long value, int words) {
            long[] values = new long[words];
            values[words - 1] = value;
            long at = member.block(member.rank()) + GroupBlockLayout.NOTE;
            LocalBuffers.read(values, 0, member.heap(), at, (long) words * Long.BYTES);
        }

        long lastWord(int pe, long part, int words) {
            long[] values = new long[words];
            LocalBuffers.write(member.mapped(pe), member.block(pe) + part, values, 0, (long) words * Long.BYTES);
            return values[words - 1];
        }

        private void barrier() {
            views.all().disseminate();
        }

        private static long idle(long state, int unusedPeer) {
            RedirectedAccesses.idle();
            return state;
        }
    }
}
