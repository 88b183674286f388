package org.jshmem.spml.reordering;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.spml.TransportProgress;
import org.jspecify.annotations.Nullable;

/**
 * The operations that one PE has started and that have yet to take effect, each with a random time at which it will.
 *
 * <p>Time counts the PE's own operations and polls. With real time, all delays would run out at once whenever a loaded
 * machine paused the PE. A thread also moves it on, so that operations arrive while the PE computes.
 */
final class DeliverySchedule implements TransportProgress {
    /** How often, in this JVM, an operation has overtaken an earlier one on its way to the same PE. */
    static final LongAdder OVERTAKINGS = new LongAdder();

    /** Most delays are short, so that tests are quick. A few outlast several round trips. */
    private static final int[] DELAY_LIMITS = {1, 1, 1, 1, 8, 8, 8, 8, 8, 8, 8, 8, 64, 64, 64, 512};

    private static final int MAX_IN_FLIGHT = 256;
    private static final Duration AGENT_PAUSE = Duration.ofNanos(500_000);
    private static final int TICKS_PER_PAUSE = 256;
    private static final int TICKS_PER_NAP = 32;

    private record Delivery(long due, long number, Runnable effect) {}

    /** One context's way to one PE. Its lock is the schedule's. */
    final class Lane {
        private final PriorityQueue<Delivery> inFlight =
                new PriorityQueue<>(Comparator.comparingLong(Delivery::due).thenComparingLong(Delivery::number));
        private final List<Runnable> atQuiet = new ArrayList<>();
        private long latestDue;
        private long fencedUntil;
        private long highestDelivered;
        private @Nullable RuntimeException failure;

        /** Lets the parts take effect in any order, and then the last one. */
        void send(List<Runnable> parts, @Nullable Runnable last) {
            synchronized (DeliverySchedule.this) {
                long start = earliest();
                long end = start;
                for (Runnable part : parts) {
                    end = Math.max(end, add(start, part));
                }
                if (last != null) {
                    add(end, last);
                }
                while (inFlight.size() > MAX_IN_FLIGHT) {
                    deliverUntil(inFlight.element().due);
                }
                advance(1);
            }
        }

        void send(Runnable effect) {
            send(List.of(effect), null);
        }

        /** Keeps work on a local buffer back until the next quiet. */
        void holdUntilQuiet(Runnable effect) {
            synchronized (DeliverySchedule.this) {
                atQuiet.add(effect);
            }
        }

        /** Prepares for a blocking operation, which overtakes some of what no fence protects. */
        void catchUp() {
            synchronized (DeliverySchedule.this) {
                deliverUntil(earliest() + delay());
                advance(1);
            }
            if (oneIn(8)) {
                Thread.yield();
            }
        }

        void fence() {
            synchronized (DeliverySchedule.this) {
                fencedUntil = latestDue;
            }
        }

        /** Throws what went wrong with a local buffer since the last quiet, such as a segment that was closed. */
        void quiet() {
            synchronized (DeliverySchedule.this) {
                deliverUntil(Long.MAX_VALUE);
                atQuiet.reversed().forEach(this::apply);
                atQuiet.clear();
                RuntimeException thrown = failure;
                failure = null;
                if (thrown != null) {
                    throw thrown;
                }
            }
        }

        private long earliest() {
            return Math.max(now, fencedUntil);
        }

        private long add(long after, Runnable effect) {
            long due = after + delay();
            inFlight.add(new Delivery(due, ++sent, effect));
            latestDue = Math.max(latestDue, due);
            if (busy.isEmpty()) {
                LockSupport.unpark(agent);
            }
            busy.add(this);
            return due;
        }

        private boolean deliverUntil(long time) {
            boolean any = false;
            while (!inFlight.isEmpty() && inFlight.element().due <= time) {
                Delivery next = inFlight.remove();
                if (next.number < highestDelivered) {
                    OVERTAKINGS.increment();
                }
                highestDelivered = Math.max(highestDelivered, next.number);
                apply(next.effect);
                any = true;
            }
            if (inFlight.isEmpty()) {
                latestDue = 0;
                fencedUntil = 0;
            }
            return any;
        }

        private void apply(Runnable effect) {
            try {
                if (!closed) {
                    effect.run();
                }
            } catch (RuntimeException e) {
                failure = e;
            }
        }
    }

    private final SplittableRandom random;
    private final Set<Lane> busy = new LinkedHashSet<>();
    private final Thread agent =
            Thread.ofPlatform().daemon().name("jshmem-test").unstarted(this::keepTimeMoving);
    private long now;
    private long sent;
    private volatile boolean closed;

    DeliverySchedule(long seed) {
        random = new SplittableRandom(seed);
    }

    void start() {
        agent.start();
    }

    /** Nothing takes effect after this, so the heaps may be unmapped. */
    synchronized void close() {
        closed = true;
        LockSupport.unpark(agent);
    }

    synchronized boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    @Override
    public boolean poll() {
        return advance(1);
    }

    /** A nap takes as long as many polls. */
    @Override
    public void handOver() {
        advance(TICKS_PER_NAP);
    }

    private long delay() {
        return random.nextInt(DELAY_LIMITS[random.nextInt(DELAY_LIMITS.length)]);
    }

    private synchronized boolean advance(int ticks) {
        now += ticks;
        boolean any = false;
        for (Lane lane : busy) {
            any |= lane.deliverUntil(now);
        }
        busy.removeIf(lane -> lane.inFlight.isEmpty());
        return any;
    }

    private synchronized boolean isIdle() {
        return busy.isEmpty();
    }

    private void keepTimeMoving() {
        while (!closed) {
            if (isIdle()) {
                LockSupport.park();
            } else {
                // Not a park, which each new operation would cut short.
                sleep();
                advance(TICKS_PER_PAUSE);
            }
        }
    }

    private static void sleep() {
        try {
            Thread.sleep(AGENT_PAUSE);
        } catch (InterruptedException e) {
            throw new AssertionError("nothing interrupts this thread", e);
        }
    }
}
