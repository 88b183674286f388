package org.jshmem.placement.policies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map  | socket:span                  | BYSOCKET:SPAN
            map  | Package:PE=2:oversubscribe   | BYSOCKET:OVERSUBSCRIBE:PE=2
            map  | sock:pe=2,over               | BYSOCKET:OVERSUBSCRIBE:PE=2
            map  | l3                           | BYL3CACHE
            map  | board:nolocal                | BYBOARD:NOLOCAL
            map  | ppr:2:package:hwtcpus        | PPR:2:SOCKET:HWTCPUS
            map  | ppr:4:node,pe=2              | PPR:4:NODE:PE=2
            map  | :OVERSUBSCRIBE               | :OVERSUBSCRIBE
            map  | pe-list=4,0-1:ordered        | :ORDERED:PE-LIST=4,0,1
            map  | rankfile:file=My/Ranks       | RANKFILE:FILE=My/Ranks
            map  | dist:device=mlx5_0,span      | BYDIST:SPAN:DEVICE=mlx5_0
            rank | node                         | BYNODE
            rank | package:fill                 | BYSOCKET:FILL
            rank | span                         | SPAN
            bind | none                         | NONE
            bind | core:if-supported,overload   | CORE:OVERLOAD-ALLOWED:IF-SUPPORTED
            bind | cpu-list:ordered             | CPU-LIST:ORDERED
            bind | :overload-allowed            | :OVERLOAD-ALLOWED
            """)
    void parsesAndPrints(String kind, String typed, String printed) {
        assertThat(parse(kind, typed)).hasToString(printed).isEqualTo(parse(kind, printed));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map  | sokcet                             | Did you mean socket?
            map  | s                                  | could be slot or seq or socket
            map  | core:spam                          | Did you mean span?
            map  | slot:oversubscribe,nooversubscribe | conflict
            map  | slot:pe                            | needs a value
            map  | slot:pe=0                          | from 1 to 65536
            map  | slot:pe=2:pe=3                     | both 2 and 3
            map  | slot:span=1                        | takes no value
            map  | ppr:2                              | ppr:2:socket
            map  | ppr:x:node                         | count of ppr
            map  | pe-list=1,0-2                      | each CPU once
            rank | socket:span,fill                   | conflict
            rank | ppr                                | The choices are
            bind | slot                               | The choices are
            bind | core:overload-allowed:no-overload  | conflict
            """)
    void saysWhatIsWrong(String kind, String typed, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(kind, typed))
                .withMessageContaining(reason);
    }

    private static Object parse(String kind, String text) {
        return switch (kind) {
            case "map" -> MapPolicy.parse(text);
            case "rank" -> RankPolicy.parse(text);
            default -> BindPolicy.parse(text);
        };
    }
}
