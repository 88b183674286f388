package org.jshmem.ordering.model;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How far an actor has come, given what its loads have returned. It finds its next step by running the actor from the
 * start with those answers, so the checker needs no threads.
 */
final class ActorState {
    /** Stops an actor. An error, so that the product's handlers let it pass. */
    private static final class ActorStopped extends Error {
        ActorStopped() {
            super(null, null, false, false);
        }
    }

    private record AnsweredAccess(HeapAccess access, ByteBuffer answer) {}

    static final ScopedValue<ActorState> RUNNING = ScopedValue.newInstance();

    final HeapAddresses addresses;
    private final LongSupplier actor;
    private final List<AnsweredAccess> answers;
    private final Map<ByteBuffer, ActorState> successors = new HashMap<>();
    private int answered;
    private boolean waits;
    private @Nullable HeapAccess next;
    private @Nullable RuntimeException failure;
    private long result;

    ActorState(LongSupplier actor, HeapAddresses addresses) {
        this(actor, addresses, List.of());
    }

    private ActorState(LongSupplier actor, HeapAddresses addresses, List<AnsweredAccess> answers) {
        this.actor = actor;
        this.addresses = addresses;
        this.answers = answers;
        try {
            result = ScopedValue.where(RUNNING, this).call(actor::getAsLong);
        } catch (ActorStopped _) {
            // The fields say why.
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    /** The state after the next step, which has read these bytes. */
    ActorState after(byte[] answer) {
        return successors.computeIfAbsent(ByteBuffer.wrap(answer), _ -> {
            List<AnsweredAccess> longer = new ArrayList<>(answers);
            longer.add(new AnsweredAccess(next, ByteBuffer.wrap(answer)));
            return new ActorState(actor, addresses, longer);
        });
    }

    /** Null if the actor has ended or waits. */
    @Nullable
    HeapAccess next() {
        return next;
    }

    boolean waits() {
        return waits;
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    long result() {
        return result;
    }

    /** For the running actor: returns what the access reads. */
    @SuppressWarnings("ByteBufferBackingArray") // Answers wrap whole arrays.
    byte[] perform(HeapAccess access) {
        if (answered < answers.size()) {
            AnsweredAccess earlier = answers.get(answered++);
            if (earlier.access.address() != access.address()) {
                throw new AssertionError("the actor does not repeat itself at " + access.site());
            }
            return earlier.answer.array();
        }
        if (next == null && !waits) {
            next = access;
        }
        throw new ActorStopped();
    }

    /** For the running actor. A wait ends its run, since another execution has it find what it wants at once. */
    void idle() {
        waits = next == null;
        throw new ActorStopped();
    }
}
