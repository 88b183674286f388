package org.jshmem.placement.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeListTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c[1-2]         | c1 c2
            n              | n
            h[001,003-004] | h001 h003 h004
            n[09-10,7] x,y | n09 n10 n7 x y
            n[9-10]        | n9 n10
            r[0-1]n[1-2]-ib | r0n1-ib r0n2-ib r1n1-ib r1n2-ib
            """)
    void expands(String list, String names) {
        assertThat(SlurmNodeList.expand(list)).containsExactly(names.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c[1-               | never closed
            c1]                | do not pair up
            c[[1]]             | do not pair up
            c[]                | neither a number nor a range
            c[a-b]             | neither a number nor a range
            c[3-1]             | descends
            c[0-999999999999]  | more than 65536
            a[1-999]b[1-999]c[1-999] | more than 65536
            a[1-40000],b[1-40000]    | more than 65536
            """)
    void refuses(String list, String reason) {
        assertThatThrownBy(() -> SlurmNodeList.expand(list))
                .isInstanceOf(Fault.class)
                .hasMessageContainingAll(list, reason);
    }

    @Test
    void readsCounts() {
        assertThat(SlurmNodeList.counts("2(x3),1")).containsExactly(2, 2, 2, 1);
        assertThatThrownBy(() -> SlurmNodeList.counts("2(x999999999)")).hasMessageContaining("at most 65536");
        assertThatThrownBy(() -> SlurmNodeList.counts("2(x3")).hasMessageContaining("2(x3");
    }
}
