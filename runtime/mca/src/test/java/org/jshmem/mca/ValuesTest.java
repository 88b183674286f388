package org.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.jshmem.mca.text.ValueFormats;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource({"12,12", "0x10,16", "64K,65536", "1g,1073741824", "-3,-3"})
    void integers(String text, long expected) {
        assertThat(ValueFormats.integer(text, -5, 1L << 40)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "k", "1.5", "-6", "9223372036854775807g", "1 2"})
    void badIntegers(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ValueFormats.integer(text, -5, 1L << 40))
                .withMessageContaining("from -5 to");
    }

    @ParameterizedTest
    @CsvSource({"30,30000", "2.5s,2500", "500MS,500", "10m,600000", "1h,3600000", ".0001,1"})
    void durations(String text, long millis) {
        assertThat(ValueFormats.duration(text)).hasMillis(millis);
    }

    @ParameterizedTest
    @CsvSource({"1,true", "2,true", "Yes,true", "0,false", "OFF,false"})
    void flags(String text, boolean expected) {
        assertThat(ValueFormats.flag(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1,1 byte", "1023,1023 bytes", "1536,1.5 KiB", "63963136,61 MiB", "8589934592,8.0 GiB"})
    void byteCounts(long count, String expected) {
        assertThat(ValueFormats.bytes(count)).isEqualTo(expected);
    }
}
