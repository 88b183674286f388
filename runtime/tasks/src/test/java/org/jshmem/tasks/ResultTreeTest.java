package org.jshmem.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueType;
import org.junit.jupiter.api.Test;

class ResultTreeTest {
    private static ResultRun run(long from, long to) {
        return new ResultRun(from, to, new byte[0]);
    }

    /** The thief takes part of what the other PE has left again and again, since that PE's tasks are three times slower. */
    @Test
    void aPeHoldsLogarithmicallyManyResults() {
        for (long count : new long[] {1000, 1_000_003}) {
            MissingTasks missing = new MissingTasks(count, List.of());
            List<ResultTree<Long>> trees = new ArrayList<>();
            long[] next = {0, count / 2};
            long[] end = {count / 2, count};
            int most = 0;
            for (int pe = 0; pe < 2; pe++) {
                trees.add(new ResultTree<>(count, ValueType.of(Long.class), (first, _) -> first));
            }
            for (long turn = 0; turn < count; turn++) {
                int pe = turn % 4 == 0 ? 0 : 1;
                if (next[pe] == end[pe]) {
                    end[pe] = end[1 - pe];
                    next[pe] = missing.splitPoint(next[1 - pe], end[pe]);
                    end[1 - pe] = next[pe];
                }
                trees.get(pe).add(next[pe], ++next[pe], new byte[1], 1);
                if (turn % 499 == 0 || turn == count - 1) {
                    most = Math.max(most, trees.get(pe).take(true).size());
                }
            }
            assertThat(most).isBetween(2, 3 * (Long.SIZE - Long.numberOfLeadingZeros(count)));
        }
    }

    @Test
    void positionsSkipFinishedTasksAndEverySplitLeavesTheThiefSome() {
        MissingTasks missing =
                new MissingTasks(40, List.of(run(0, 4), run(2, 3), run(8, 20), run(16, 33), run(39, 40)));
        assertThat(LongStream.range(0, missing.count()).map(missing::indexAt))
                .containsExactly(4L, 5L, 6L, 7L, 33L, 34L, 35L, 36L, 37L, 38L);
        for (long to = 1; to <= missing.count(); to++) {
            for (long from = 0; from < to; from++) {
                assertThat(missing.splitPoint(from, to)).isBetween(Math.min(from + 1, to - 1), to - 1);
            }
        }
    }

    @Test
    void theTimeLeftRestsOnThisRunsTasksAlone() {
        assertThat(FarmProgress.text(50_000, 30_000, 0, 3_000_000_000L))
                .isEqualTo("jshmem: 30,000 of 50,000 tasks done");
        assertThat(FarmProgress.text(50_000, 30_000, 5000, 3_000_000_000L))
                .endsWith("35,000 of 50,000 tasks done, about 9 s left");
        assertThat(FarmProgress.text(101, 0, 1, 75_000_000_000L)).endsWith("about 2 h 5 min left");
    }
}
