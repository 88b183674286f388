package org.jshmem.launcher;

import java.util.List;
import org.jshmem.Compare;
import org.jshmem.Mailbox;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.FloatGrid;
import org.jshmem.data.Stencil;

/** The PE of a {@link CacheTrainingRun}. It makes each common call once, so that its classes are cached. */
final class TrainingPe {
    /** Enough for the algorithms that large transfers take. */
    private static final int LARGE = 1 << 18;

    private record TrainingMessage(long number, String text) {}

    private TrainingPe() {}

    static void main() {
        Shmem.run(shmem -> {
            SymmetricLongArray longs = shmem.mallocLong(4);
            SymmetricDoubleArray doubles = shmem.mallocDouble(2L * LARGE);
            transfer(shmem, longs, doubles);
            for (Team team : List.of(shmem.world(), shmem.shared())) {
                callCollectives(team, doubles);
            }
            sendValues(shmem.world());
            useGrid(shmem);
            System.out.printf("%d %.1f %s%n", longs.getLocal(0), doubles.getLocal(0), shmem.transport(0));
            IO.println("PE " + shmem.myPe() + " of " + shmem.nPes());
            longs.free();
        });
    }

    private static void transfer(Shmem shmem, SymmetricLongArray longs, SymmetricDoubleArray doubles) {
        double[] local = new double[LARGE];
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            longs.put(0, longs.atomicFetchAdd(1, 1, pe) + longs.get(0, pe), pe);
            longs.atomicAdd(1, 1, pe);
            doubles.getInto(0, local, pe);
            doubles.putSignal(0, local, 0, LARGE, longs, 2, 1, SignalOp.ADD, pe);
        }
        shmem.quiet();
        longs.waitUntil(2, Compare.GE, shmem.nPes());
        doubles.localSegment().fill((byte) 0);
        shmem.barrierAll();
    }

    private static void callCollectives(Team team, SymmetricDoubleArray doubles) {
        for (int count : new int[] {1, LARGE}) {
            team.reduce(ReduceOp.SUM, doubles, doubles, count);
            team.broadcast(doubles, doubles, count, 0);
        }
        var _ = team.reduce(ReduceOp.SUM, team.broadcastLong(1, 0));
        var _ = team.reduce(ReduceOp.MAX, 1.0);
    }

    private static void sendValues(Team team) {
        Mailbox<TrainingMessage> mailbox = team.newMailbox(TrainingMessage.class);
        mailbox.onMessage((_, _) -> {});
        TrainingMessage message = new TrainingMessage(1, "text");
        for (int pe = 0; pe < team.nPes(); pe++) {
            mailbox.send(message, pe);
        }
        mailbox.drain();
        var _ = team.collect(TrainingMessage.class, message);
    }

    private static void useGrid(Shmem shmem) {
        DoubleGrid grid = DoubleGrid.builder(shmem, 64, 64).halo(1).build();
        DoubleGrid next = grid.like();
        grid.fill((i, j) -> i + j);
        grid.apply(Stencil.of(new double[][] {{0, .25, 0}, {.25, 0, .25}, {0, .25, 0}}), next);
        grid.axpy(next.dot(grid), next);

        // Reading a body, and the first vector loop, load hundreds of classes.
        FloatGrid floats = FloatGrid.builder(shmem, 64, 64).build();
        double[] weights = {1, 2};
        grid.points().withHalos(grid).swapping(grid, next).repeat(2, p -> {
            double sum = 0;
            for (double weight : weights) {
                sum += weight * Math.max(Math.abs(grid.at(p, 0, 1)), grid.at(p, 1, 0));
            }
            next.set(p, sum > 1 && p.j() > 0 ? Math.sqrt(sum) : Math.exp(sum));
        });
        floats.points().colour(0).forEach(p -> floats.set(p, floats.at(p) < 1 ? floats.at(p) + 1 : 0));
        var _ = grid.points().max(p -> grid.at(p) / floats.at(p));
    }
}
