package org.jshmem.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CpuSetTest {
    @Property(tries = 100, seed = "1")
    void printsWhatItParses(@ForAll Set<@IntRange(max = 200) Integer> members) {
        CpuSet set = CpuSet.of(members.stream().mapToInt(Integer::intValue).toArray());
        assertThat(CpuSet.parse(set.toString()).stream().boxed().toList()).containsExactlyInAnyOrderElementsOf(members);
    }

    @Test
    void readsMasks() {
        assertThat(CpuSet.parseMask("1,80000003\n")).hasToString("0-1,31-32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3-1", "1,,2", "-1", "a", "0-2000000000", "1-"})
    void refusesBadLists(String list) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CpuSet.parse(list))
                .withMessageContaining(list);
    }
}
