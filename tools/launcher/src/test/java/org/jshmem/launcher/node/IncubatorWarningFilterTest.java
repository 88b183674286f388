package org.jshmem.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncubatorWarningFilterTest {
    private static final String WARNING = "WARNING: Using incubator modules: jdk.incubator.vector\n";

    private static List<String> filtered(String... pieces) {
        List<String> passed = new ArrayList<>();
        IncubatorWarningFilter filter = new IncubatorWarningFilter(bytes -> passed.add(new String(bytes, UTF_8)));
        List.of(pieces).forEach(piece -> filter.accept(piece.getBytes(UTF_8)));
        return passed;
    }

    @Test
    void dropsTheWarningWithoutEndingTheStream() {
        assertThat(filtered(WARNING, "é", "")).containsExactly("é", "");
    }

    @Test
    void findsItAfterTheJvmsOwnNotes() {
        String notes = "Picked up JAVA_TOOL_OPTIONS: -Da=é\n -Db\n[0.1s][info][gc] Using Serial\n";
        assertThat(filtered(notes + WARNING + "mine\n")).containsExactly(notes + "mine\n");
        assertThat(filtered("NOTE: Pic", "ked up\n" + WARNING)).containsExactly("NOTE: Pic", "ked up\n");
    }

    @Test
    void keepsWhatTheProgramPrintsAndWarningsOfOtherModules() {
        assertThat(filtered(WARNING + WARNING)).containsExactly(WARNING);
        assertThat(filtered("a log:\n", WARNING)).containsExactly("a log:\n", WARNING);
        String other = WARNING.replace("vector", "other");
        assertThat(filtered(other)).containsExactly(other);
    }
}
