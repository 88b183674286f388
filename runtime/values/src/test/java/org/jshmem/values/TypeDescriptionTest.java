package org.jshmem.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.net.UnixDomainPrincipal;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"SameNameButDifferent", "UnusedNestedClass"}) // Types are compared by their members' names.
class TypeDescriptionTest {
    private interface Before {
        enum Colour {
            RED,
            GREEN
        }

        sealed interface Figure {}

        record Dot() implements Figure {}

        record Group(List<Figure> parts, Map<String, Colour> tags) implements Figure {}
    }

    private interface Renamed {
        enum Hue {
            RED,
            GREEN
        }

        sealed interface Drawing {}

        record Dot() implements Drawing {}

        record Group(List<Drawing> parts, Map<String, Hue> tags) implements Drawing {}
    }

    private interface Reordered {
        enum Colour {
            GREEN,
            RED
        }

        sealed interface Figure {}

        record Dot() implements Figure {}

        record Group(List<Figure> parts, Map<String, Colour> tags) implements Figure {}
    }

    private sealed interface Spots {
        record Spot() implements Spots {}
    }

    private sealed interface Leaky {
        final class Plain implements Leaky {}
    }

    @Test
    void theTextIsFixed() {
        assertThat(describe(Before.Figure[].class).text())
                .isEqualTo("#0[]; sealed(Dot: #1, Group: #2); record(); record(parts: List<#0>, tags: Map<String,#3>);"
                        + " enum(RED, GREEN)");
        assertThat(describe(long[][].class).text()).isEqualTo("long[][]");
    }

    @Test
    void onlyStructureCounts() {
        record X(int n) {}
        record Y(int n) {}
        record Twice(X a, X b) {}
        record Each(X a, Y b) {}
        record Loop(Loop next) {}
        record Unrolled(Loop next) {}
        assertThat(describe(Before.Figure.class)).isEqualTo(describe(Renamed.Drawing.class));
        assertThat(describe(Twice.class)).isEqualTo(describe(Each.class));
        assertThat(describe(Loop.class).difference(describe(Unrolled.class), "", "", ""))
                .isEmpty();
    }

    @Test
    void aDifferenceNamesItsPlace() {
        record Narrow(long id, List<Integer> depth) {}
        record Wide(long id, Set<Integer> depth) {}
        record Other(long id, List<Integer> level) {}
        assertThat(difference(Narrow.class, Wide.class))
                .isEqualTo("T.depth is List<Integer> now, but Set<Integer> then");
        assertThat(difference(Narrow.class, Other.class))
                .isEqualTo("T has the components [id, depth] now, but [id, level] then");
        assertThat(difference(Before.Figure.class, Reordered.Figure.class))
                .isEqualTo("T.Group.tags has the constants [RED, GREEN] now, but [GREEN, RED] then");
        assertThat(difference(Before.Figure.class, Spots.class))
                .isEqualTo("T has the members [Dot, Group] now, but [Spot] then");
        assertThat(difference(Narrow[].class, String.class)).isEqualTo("T is record[] now, but String then");
    }

    @Test
    void aDamagedTextIsRefused() {
        for (String text : List.of("#0", "#7; record()", "#0; record(", "#0; record(); record()")) {
            assertThatThrownBy(() -> describe(Before.Dot.class).difference(new TypeDescription(text), "", "", ""))
                    .isInstanceOf(MalformedValueException.class);
        }
    }

    @Test
    @SuppressWarnings("rawtypes")
    void aRefusalNamesTheComponent() {
        record Box<T>(T content) {}
        record Dated(Map<String, List<Date>> when) {}
        record Outer(int n, Dated inner) {}
        record Raw(List things) {}
        record Wild(List<? extends Number> numbers) {}
        record Concrete(ArrayList<String> names) {}
        record Boxed(Box<String> box) {}
        Map.of(
                        Outer.class, "Dated.when has java.util.Date",
                        Raw.class, "Raw.things",
                        Wild.class, "Wild.numbers",
                        Concrete.class, "Concrete.names",
                        Boxed.class, "Boxed.box",
                        Box.class, "is generic, with T content",
                        Leaky.class, "Leaky$Plain",
                        Object[].class, "java.lang.Object is an ordinary class",
                        long.class, "box",
                        UnixDomainPrincipal.class, "'opens jdk.net to org.jshmem;'")
                .forEach((type, words) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> ValueType.of(type))
                        .withMessageContaining(words));
    }

    private static TypeDescription describe(Class<?> type) {
        return ValueType.of(type).description();
    }

    private static String difference(Class<?> now, Class<?> then) {
        return describe(now).difference(describe(then), "T", "now", "then").orElseThrow();
    }
}
