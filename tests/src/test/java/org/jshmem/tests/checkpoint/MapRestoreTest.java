package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.Checkpoint;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A restore drops no value of a map, and changes the program's collections only to fill them. */
class MapRestoreTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5})
    void mergesAKeysValuesInTheOrderOfTheSavingPes(int pes) {
        int keys = 20_000;
        Shmem.builder().pes(3).run(shmem -> {
            Map<String, String> map = new HashMap<>();
            for (int key = 0; key < keys; key++) {
                map.put("key " + key, "" + shmem.myPe());
            }
            onLastPe(shmem, map).save(1);
        });
        Shmem.builder().pes(pes).run(shmem -> {
            Map<String, String> map = new HashMap<>(Map.of("key 0", "stale"));
            shmem.checkpoint(folder)
                    .addMap("m", String.class, String.class, map, shmem.world()::ownerOf, String::concat)
                    .restore();
            assertThat(map.values()).containsOnly("012");
            assertThat(shmem.world().reduce(ReduceOp.SUM, map.size())).isEqualTo(keys);
        });
    }

    @ShmemTest(pes = 3)
    void refusesAKeyOfSeveralPesEvenWithEqualOrNullValues(Shmem shmem) {
        for (String value : new String[] {"same", null}) {
            Map<String, String> map = new HashMap<>();
            map.put("shared", value);
            Checkpoint checkpoint = onLastPe(shmem, map);
            checkpoint.save(1);
            expectRefusal(checkpoint, "the key 'shared' of map 'm'", "merge");
            assertThat(map).hasSize(1).containsEntry("shared", value);
        }
    }

    @ShmemTest(pes = 2, spml = "shm")
    void aSortedMapsComparatorSaysWhichKeysAreTheSame(Shmem shmem) {
        Map<String, String> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        map.put(shmem.myPe() == 0 ? "word" : "WORD", "1");
        onLastPe(shmem, map).save(1);
        expectRefusal(onLastPe(shmem, map), "the key 'WORD'");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aMergeThatThrowsFailsOnAllPesAndLeavesTheMap(Shmem shmem) {
        Map<String, Long> map = new HashMap<>(Map.of("big", Long.MAX_VALUE));
        Checkpoint checkpoint =
                shmem.checkpoint(folder).addMap("m", String.class, Long.class, map, _ -> 1, Math::addExact);
        checkpoint.save(1);
        expectRefusal(checkpoint, "PE 1", "overflow");
        assertThat(map).isEqualTo(Map.of("big", Long.MAX_VALUE));
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aMapThatCannotTakeTheItemsIsNamed(Shmem shmem) {
        onLastPe(shmem, Collections.singletonMap("key " + shmem.myPe(), null)).save(1);
        expectRefusal(onLastPe(shmem, Map.of()), "map 'm' cannot be changed");
        expectRefusal(onLastPe(shmem, new ConcurrentHashMap<>()), "map 'm' cannot hold the nulls");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void anOwnerThatDiffersBetweenPesIsRefused(Shmem shmem) {
        List<Integer> items = new ArrayList<>(List.of(shmem.myPe()));
        Checkpoint checkpoint =
                shmem.checkpoint(folder).addList("n", Integer.class, items, _ -> (shmem.myPe() + 1) % 3);
        checkpoint.save(1);
        expectRefusal(checkpoint, "owner function of list 'n' gives 1 here", "gave 0 on PE 2");
        assertThat(items).containsExactly(shmem.myPe());
    }

    private Checkpoint onLastPe(Shmem shmem, Map<String, String> map) {
        return shmem.checkpoint(folder).addMap("m", String.class, String.class, map, _ -> shmem.nPes() - 1);
    }

    private static void expectRefusal(Checkpoint checkpoint, String... words) {
        assertThatThrownBy(checkpoint::restore)
                .isExactlyInstanceOf(ShmemException.class)
                .hasMessageContainingAll(words);
    }
}
