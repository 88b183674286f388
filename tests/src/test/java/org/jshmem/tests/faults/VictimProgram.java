package org.jshmem.tests.faults;

import java.nio.file.Path;
import java.util.Arrays;
import org.jshmem.Checkpoint;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLock;
import org.jshmem.SymmetricLongArray;
import org.jshmem.tests.checkpoint.ElasticState;

/**
 * The kill campaign's program. It restores and checks its checkpoints, saves the next step, and then repeats one kind of
 * work until it is killed.
 */
public final class VictimProgram {
    /** What the job is doing when the kill comes. */
    enum Moment {
        START_UP,
        TRANSFER,
        COLLECTIVE,
        LOCK,
        SAVE,
        FINISH
    }

    private static final int LENGTH = 1 << 16;

    private final Shmem shmem;
    private final SymmetricLongArray state;
    private final SymmetricLongArray scratch;
    private final SymmetricLock lock;
    private final Checkpoint checkpoint;
    private final ElasticState elastic;
    private long step;
    private long elasticStep;

    private VictimProgram(Shmem shmem, Path folder) {
        this.shmem = shmem;
        state = shmem.mallocLong(LENGTH);
        scratch = shmem.mallocLong(LENGTH);
        lock = shmem.newLock();
        checkpoint =
                shmem.checkpoint(folder.resolve("symmetric-" + shmem.nPes())).add("state", state);
        elastic = new ElasticState(shmem, folder.resolve("elastic"), 200);
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> new VictimProgram(shmem, Path.of(args[1])).run(Moment.valueOf(args[0])));
    }

    private void run(Moment moment) {
        restore();
        save();
        FaultyProgram.announce(shmem.myPe());
        int next = (shmem.myPe() + 1) % shmem.nPes();
        while (moment != Moment.FINISH) {
            switch (moment) {
                case COLLECTIVE -> shmem.world().reduce(ReduceOp.SUM, scratch, state, LENGTH);
                case LOCK -> {
                    lock.lock();
                    try {
                        scratch.put(0, scratch.get(0, 0) + 1, 0);
                    } finally {
                        lock.unlock();
                    }
                }
                case SAVE -> save();
                default -> {
                    scratch.put(0, state, 0, LENGTH, next);
                    scratch.atomicFetchInc(0, next);
                }
            }
        }
    }

    private void restore() {
        step = checkpoint.restore().orElse(0);
        long[] found = new long[LENGTH];
        state.getLocal(0, found, 0, LENGTH);
        if (!Arrays.equals(found, contents())) {
            throw new IllegalStateException("the checkpoint of step " + step + " holds other data");
        }
        elasticStep = elastic.restoreAndCheck();
        System.out.println("restored " + step + " " + elasticStep);
    }

    private void save() {
        step++;
        state.setLocal(0, contents(), 0, LENGTH);
        checkpoint.save(step);
        elastic.save(++elasticStep);
        System.out.println("saved " + step + " " + elasticStep);
    }

    private long[] contents() {
        long[] values = new long[LENGTH];
        Arrays.setAll(values, i -> step * (i * 31L + shmem.myPe() + 1));
        return values;
    }
}
