package org.jshmem.transport.ofi;

import java.time.Duration;
import java.util.function.Consumer;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.net.NetworkSettings;
import org.jshmem.spml.PeEnvironment;

/** Another PE in the fabric. It judges from the results of operations whether that PE can be reached. Thread-safe. */
final class FabricPeer implements MessageStream.MessageSender {
    private static final long NOT_REFUSING = Long.MIN_VALUE;

    final long address;
    final String card;

    private final PeEnvironment me;
    private final Fabric fabric;
    private final int rank;
    private final Consumer<JobEnding> onLoss;

    /** Since when the provider has asked to try again. It does that while it connects, and for ever if it cannot. */
    private volatile long refusingSince = NOT_REFUSING;

    FabricPeer(PeEnvironment me, Fabric fabric, int rank, long address, String card, Consumer<JobEnding> onLoss) {
        this.me = me;
        this.fabric = fabric;
        this.rank = rank;
        this.address = address;
        this.card = card;
        this.onLoss = onLoss;
    }

    @Override
    public boolean trySend(FabricOperation message, int bytes) {
        boolean injected = bytes <= fabric.injectBytes;
        long buffer = message.buffer.address();
        message.peer = rank;
        boolean accepted = wasPosted(
                injected
                        ? fabric.postInject(address, buffer, bytes)
                        : fabric.postSend(address, buffer, bytes, message.pool.descriptor, message.context));
        if (injected || !accepted) {
            message.release();
        }
        return accepted;
    }

    /** Takes the result of a post. If it was refused, the caller tries again until the job ends. */
    boolean wasPosted(long result) {
        if (result == 0) {
            if (refusingSince != NOT_REFUSING) {
                refusingSince = NOT_REFUSING;
            }
            return true;
        }
        if (result == Libfabric.EAGAIN) {
            noteStillUnreached();
        } else {
            fail(result);
        }
        return false;
    }

    /** Reports an operation's error. A lack of memory is this PE's own failure. */
    void fail(long error) {
        String cause = " over " + fabric.providerName + ": " + fabric.library.describe(error);
        onLoss.accept(
                error == Libfabric.ENOMEM
                        ? JobEnding.failure(
                                me.rank(), me.name(me.rank()) + " cannot send" + cause, LockedMemory.advice())
                        : JobEnding.failure(
                                rank,
                                me.name(rank) + " lost its connection to " + me.name(me.rank()) + cause,
                                "Check the network, and that no thread was using a symmetric array while another freed it."));
    }

    /** Reports the peer as out of reach once this has been called for too long, with no post in between. */
    void noteStillUnreached() {
        long now = System.nanoTime();
        long since = refusingSince;
        if (since == NOT_REFUSING) {
            refusingSince = now;
            return;
        }
        Duration limit = me.settings().get(NetworkSettings.CONNECT_TIMEOUT);
        if (!limit.isZero() && now - since > limit.toNanos()) {
            onLoss.accept(JobEnding.failure(
                    me.rank(),
                    me.name(me.rank()) + " cannot reach " + me.name(rank) + " over " + fabric.providerName + " within "
                            + limit.toMillis() / 1000.0 + " s",
                    fabric.usesSockets
                            ? "This provider uses only each host's first address. Choose it with spml_tcp_if_include."
                            : "Check that the hosts' devices share a network, and choose one with spml_ofi_domain. "
                                    + LockedMemory.advice()));
        }
    }
}
