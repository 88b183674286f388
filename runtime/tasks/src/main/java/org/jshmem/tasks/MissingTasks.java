package org.jshmem.tasks;

import java.util.Arrays;
import java.util.List;
import org.jshmem.tasks.journal.ResultRun;

/** The tasks that have no result yet. Their <i>positions</i> number them from 0, without gaps, in index order. */
final class MissingTasks {
    // For each run of missing tasks: the index and the position of its first. One more position ends the last run.
    private final long[] indices;
    private final long[] positions;

    /** The finished runs are sorted by their starts, and may overlap. */
    MissingTasks(long count, List<ResultRun> finished) {
        long[] firstIndices = new long[finished.size() + 1];
        long[] firstPositions = new long[finished.size() + 2];
        int runs = 0;
        long next = 0;
        for (int i = 0; i <= finished.size(); i++) {
            long gapEnd = i < finished.size() ? finished.get(i).from() : count;
            if (gapEnd > next) {
                firstIndices[runs] = next;
                firstPositions[runs + 1] = firstPositions[runs] + gapEnd - next;
                runs++;
            }
            next = Math.max(next, i < finished.size() ? finished.get(i).to() : count);
        }
        this.indices = Arrays.copyOf(firstIndices, runs);
        this.positions = Arrays.copyOf(firstPositions, runs + 1);
    }

    long count() {
        return positions[indices.length];
    }

    long indexAt(long position) {
        int run = floor(positions, position);
        return indices[run] + position - positions[run];
    }

    /**
     * A position in the middle half of a run that is not empty. Of those it is the one with the roundest index, so that
     * both parts consist of few whole branches of the tree along which results are combined.
     */
    long splitPoint(long from, long to) {
        long margin = Math.ceilDiv(to - from, 4);
        if (to - from <= 2) {
            return to - 1;
        }
        long low = indexAt(from + margin);
        long high = indexAt(to - margin);
        long roundest = high & -Long.highestOneBit((low - 1) ^ high);
        int run = floor(indices, roundest);
        return Math.min(positions[run] + (roundest - indices[run]), positions[run + 1]);
    }

    private static int floor(long[] sorted, long key) {
        int found = Arrays.binarySearch(sorted, key);
        return found >= 0 ? found : -found - 2;
    }
}
