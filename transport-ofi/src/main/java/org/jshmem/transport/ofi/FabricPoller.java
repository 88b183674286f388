package org.jshmem.transport.ofi;

import java.net.ProtocolException;
import java.util.Objects;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.frames.AgentPacing;
import org.jshmem.frames.AgentWork;
import org.jshmem.frames.BufferPool;
import org.jshmem.frames.ConnectionSet;
import org.jshmem.frames.ContextConnections;
import org.jshmem.frames.PeerConnection;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpinLock;
import org.jshmem.spml.Waiter;
import org.jshmem.transport.ofi.MessageLayout.MessageToken;
import org.jspecify.annotations.Nullable;

/** Reads the fabric's completions, for waiting threads and for the agent, and hands each message to its connection. */
final class FabricPoller extends ConnectionSet implements AgentWork {
    /** A connection borrows a buffer of this size while it has many frames. */
    private static final int FRAME_BUFFER_BYTES = 64 << 10;

    private static final long FRAME_POOL_BYTES = 16 << 20;

    /** A reply comes within about so many polls, so a thread that waits for one seldom peeks. */
    private static final int POLLS_BEFORE_PEEKING = 32;

    final Fabric fabric;
    final OperationPools operations;
    final ContextConnections connections;

    private final HeapRegistrations registrations;
    private final AgentSleep sleep;
    private final SpinLock polling = new SpinLock();

    /** Filled before the transport starts. */
    private final @Nullable FabricPeer[] peers;

    /** Each is set before {@link #connections} shows its connection. */
    private final @Nullable MessageStream[] streams;

    private MessageToken token = new MessageToken(0, 0);

    /** Whether the agent has found work since the last poll, so that more will probably follow. */
    private volatile boolean agentHadWork;

    // Guarded by the poller's lock.
    private int emptyPolls;
    private boolean lastPeekSawWork;

    FabricPoller(
            PeEnvironment me,
            Fabric fabric,
            OperationPools operations,
            HeapRegistrations registrations,
            AgentSleep sleep) {
        super(
                me,
                "libfabric",
                new AgentPacing(sleep::wake),
                BufferPool.join(me, "ofi", FRAME_BUFFER_BYTES, FRAME_POOL_BYTES));
        this.fabric = fabric;
        this.operations = operations;
        this.registrations = registrations;
        this.sleep = sleep;
        this.peers = new FabricPeer[me.size()];
        this.streams = new MessageStream[me.size()];
        this.connections = new ContextConnections(0, me.size(), this, this::connect);
    }

    void addPeer(int pe, long address, String card) {
        peers[pe] = new FabricPeer(me, fabric, pe, address, card, this::lost);
        if (pe == me.rank()) {
            token = MessageToken.of(me.job().secret(), card);
        }
    }

    FabricPeer peer(int pe) {
        return Objects.requireNonNull(peers[pe]);
    }

    /**
     * Sends one message to this PE, or throws a fault. A provider pins its own buffers only when it first sends. If the
     * heap had taken all of {@code ulimit -l} by then, the job would fail in mid-run.
     */
    void sendToSelf() {
        for (boolean sent = false; !sent || !operations.sends.isIdle(); Waiter.nap(50_000)) {
            if (!sent) {
                // A new buffer holds zeros, so the message is dropped like any other that lacks the token.
                FabricOperation message = Objects.requireNonNull(operations.sends.tryTake());
                sent = peer(me.rank()).trySend(message, MessageLayout.MAX_BYTES);
            } else {
                peer(me.rank()).noteStillUnreached();
            }
            serveNow();
            me.waiter().checkJob();
            JobEnding failure = loss();
            if (failure != null) {
                throw new Fault(Fault.FaultKind.SYSTEM, failure.summary() + ".\n" + failure.detail());
            }
        }
    }

    /** Called after an operation was posted that its thread will not wait for, and that may need the provider's work. */
    void noteUnattended() {
        pacing.noteUnsent();
    }

    @Override
    public boolean poll() {
        pacing.notePoll();
        boolean moved = flush();
        if (agentHadWork) {
            // A thread that goes on polling serves it much sooner than the agent.
            agentHadWork = false;
            moved = true;
        }
        return serveNow() || moved;
    }

    @Override
    public boolean advance() {
        return false;
    }

    @Override
    public boolean serveNow() {
        if (!polling.tryLock()) {
            return false;
        }
        try {
            boolean announced = isWorkAnnounced();
            int count = fabric.readCompletions();
            for (int i = 0; i < count; i++) {
                complete(operations.find(fabric.completedContext(i)), fabric.completedBytes(i));
            }
            postReceives();
            emptyPolls = announced || count > 0 ? 0 : Math.min(emptyPolls + 1, POLLS_BEFORE_PEEKING);
            return emptyPolls == 0;
        } finally {
            polling.unlock();
        }
    }

    @Override
    public boolean serveWithin(long millis) {
        boolean hadWork = sleep.sleep(millis);
        agentHadWork = hadWork;
        return serveNow() || hadWork;
    }

    @Override
    public void cleanUp() {
        // With this lock held elsewhere, a poll could find a connection's receive lock taken, and leave a message
        // unread.
        polling.lock();
        try {
            for (int pe = 0; pe < peers.length; pe++) {
                PeerConnection connection = connections.existing(pe);
                if (connection != null && connection.cleanUp()) {
                    requestCleanup();
                }
            }
        } finally {
            polling.unlock();
        }
    }

    @Override
    public void describeRegion(long offset, long[] words) throws ProtocolException {
        registrations.describeRegion(offset, words);
    }

    @Override
    protected boolean sendsArrays() {
        return false;
    }

    /** Called once the agent has stopped and the fabric is closed. */
    void close() {
        for (int pe = 0; pe < peers.length; pe++) {
            PeerConnection connection = connections.existing(pe);
            if (connection != null) {
                connection.release();
            }
        }
        pool().leave(me);
    }

    /**
     * A provider over sockets serves its peers' RDMA within our polls, and leaves no completion. A waiting thread would
     * take that for silence, and begin to yield and sleep. So it peeks at the descriptor, to see the requests come.
     */
    private boolean isWorkAnnounced() {
        if (!fabric.usesSockets || emptyPolls < POLLS_BEFORE_PEEKING) {
            return false;
        }
        // A descriptor that stays ready must not keep the thread awake for ever.
        boolean sawBefore = lastPeekSawWork;
        lastPeekSawWork = sleep.peek();
        return lastPeekSawWork && !sawBefore;
    }

    private void connect(PeerConnection connection) {
        FabricPeer peer = peer(connection.peer);
        MessageStream stream =
                new MessageStream(me.rank(), MessageToken.of(me.job().secret(), peer.card), operations.sends, peer);
        streams[connection.peer] = stream;
        connection.connect(stream, () -> {});
    }

    @SuppressWarnings("ReferenceEquality")
    private void complete(@Nullable FabricOperation operation, long bytesOrError) {
        if (operation == null) {
            lost(JobEnding.failure(
                    me.rank(),
                    me.name(me.rank()) + " lost a message over " + fabric.providerName + ": "
                            + fabric.library.describe(bytesOrError),
                    ""));
        } else if (operation.pool == operations.receives) {
            receive(operation, bytesOrError);
        } else if (bytesOrError < 0) {
            // It stays unfinished, so that whoever waits for it learns of the job's end.
            peer(operation.peer).fail(bytesOrError);
        } else {
            if (operation.local != null && operation.destinations != null) {
                operation.destinations.write(operation.buffer, 0, operation.local, operation.at, operation.bytes);
            }
            operation.release();
        }
    }

    /** Anybody on the network can send a message, so one that is not whole or lacks the token is just dropped. */
    private void receive(FabricOperation message, long bytes) {
        boolean ours = bytes >= MessageLayout.HEADER
                && bytes <= MessageLayout.MAX_BYTES
                && MessageLayout.hasToken(message.buffer, token);
        int sender = ours ? MessageLayout.sender(message.buffer) : -1;
        if (sender < 0 || sender >= peers.length || peers[sender] == null) {
            message.release();
            return;
        }
        message.bytes = (int) bytes;
        PeerConnection connection = connections.connection(sender);
        MessageStream stream = Objects.requireNonNull(streams[sender]);
        try {
            stream.accept(message);
        } catch (ProtocolException e) {
            lost(connection, e);
        }
        if (stream.hasBufferedInput()) {
            connection.receive();
        }
        if (bytes == MessageLayout.HEADER || stream.hasBufferedOutput()) {
            connection.flush();
        }
    }

    private void postReceives() {
        OperationPool pool = operations.receives;
        for (FabricOperation free; (free = pool.tryTake()) != null; ) {
            long result = fabric.postReceive(free.buffer.address(), pool.bufferBytes, pool.descriptor, free.context);
            if (result != 0) {
                free.release();
                if (result != Libfabric.EAGAIN) {
                    peer(me.rank()).fail(result);
                }
                return;
            }
        }
    }
}
