package org.jshmem.memheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.jshmem.mca.Settings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SymmetricSizeTest {
    @ParameterizedTest
    @CsvSource({
        "1.5G,1610612736,''",
        ".5m,524288,''",
        "20kk,20480,k",
        "3.1M,3250586,''",
        "2GiB,2147483648,''",
        "0,0,''",
        "1e9,1000000000,''",
        "+2.5E+3k,2560000,''",
        "5.e-1M,524288,''",
        "1e-999,1,''",
        "0x40000000,1073741824,''",
        "0x1eK,30720,''",
        "1t,1099511627776,''"
    })
    void followsTheSpecificationsGrammar(String text, long bytes, String ignored) {
        assertThat(SymmetricSize.parse(text)).isEqualTo(new SymmetricSize(bytes, ignored));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abc", "-1m", "12x", "1e", "e9", "1e999", "1e9999999999", "0x", "inf", "nan", "999t", "."})
    void refusesAnythingElseByName(String text) {
        assertThatThrownBy(() -> Settings.of(Map.of("shmem_symmetric_size", text)))
                .hasMessageContainingAll("'" + text + "'", "shmem_symmetric_size", "expected");
    }
}
