package org.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramArgumentsTest {
    private static ProgramArguments of(String... args) {
        return new ProgramArguments(args, "solve [SIZE [FOLDER]]");
    }

    @Test
    void givesWhatWasTypedOrElseTheFallback() {
        assertThat(of("-5").getInt(0, 1, -5, 9)).isEqualTo(-5);
        assertThat(of("09").getInt(0, 1, -5, 9)).isEqualTo(9);
        assertThat(of().getInt(0, 1, -5, 9)).isEqualTo(1);
        assertThat(of("1", "a b").getString(1, "state")).isEqualTo("a b");
        assertThat(of("1").getString(1, "state")).isEqualTo("state");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-6", "10", "", "1.5", "x", "4294967297", "99999999999999999999"})
    void refusesAWrongNumberWithTheUsage(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> of(text).getInt(0, 1, -5, 9))
                .withMessage(text + " is not a whole number from -5 to 9. Usage: solve [SIZE [FOLDER]]");
    }

    @Test
    void refusesMoreArgumentsThanTheUsageHas() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> of("1", "2", "3"))
                .withMessage("too many arguments. Usage: solve [SIZE [FOLDER]]");
    }
}
