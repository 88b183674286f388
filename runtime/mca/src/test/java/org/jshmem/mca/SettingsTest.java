package org.jshmem.mca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Setting<Integer> PRIORITY = Setting.priority("spml", "tcp", 20);
    private static final Setting<String> SIZE =
            Setting.text("shmem_size", "", "help").alsoFrom("SHMEM_SIZE", "SMA_SIZE");
    private static final SettingCatalog CATALOG =
            new SettingCatalog(List.<SettingGroup>of(() -> List.of(PRIORITY, SIZE)));

    @TempDir
    Path folder;

    private Settings read(byte[] file, Map<String, String> variables, Map<String, String> properties)
            throws IOException {
        return Settings.read(CATALOG, Files.write(folder.resolve("params.conf"), file), variables, properties);
    }

    private Settings read(String file) throws IOException {
        return read(file.getBytes(UTF_8), Map.of(), Map.of());
    }

    @Test
    void eachSourceOutranksTheOneBefore() throws IOException {
        byte[] file = "spml_tcp_priority = 1".getBytes(UTF_8);
        Map<String, String> variable = Map.of("JSHMEM_SPML_TCP_PRIORITY", "2");
        Settings fromProperty = read(file, variable, Map.of("spml_tcp_priority", "3"));

        assertThat(read("").get(PRIORITY)).isEqualTo(20);
        assertThat(read(file, Map.of(), Map.of()).get(PRIORITY)).isEqualTo(1);
        assertThat(read(file, Map.of(), Map.of()).origin(PRIORITY)).endsWith("params.conf:1");
        assertThat(read(file, variable, Map.of()).get(PRIORITY)).isEqualTo(2);
        assertThat(fromProperty.get(PRIORITY)).isEqualTo(3);
        assertThat(fromProperty.with(Map.of("spml_tcp_priority", "4"), "--mca").get(PRIORITY))
                .isEqualTo(4);
    }

    @Test
    void theSpecificationsVariablesComeAfterOursAndShmemBeatsSma() throws IOException {
        assertThat(read(new byte[0], Map.of("SMA_SIZE", "a", "SHMEM_SIZE", "b"), Map.of())
                        .get(SIZE))
                .isEqualTo("b");
        assertThat(read(new byte[0], Map.of("JSHMEM_SHMEM_SIZE", "a", "SHMEM_SIZE", "b"), Map.of())
                        .get(SIZE))
                .isEqualTo("a");
    }

    @Test
    void aMisspeltNameIsRefusedWithTheNearestOneFromEverySource() {
        String advice = "Did you mean spml_tcp_priority?";
        assertThatThrownBy(() -> read("\nspml_tcp_priorty = 1")).hasMessageContainingAll("params.conf:2", advice);
        assertThatThrownBy(() -> read(new byte[0], Map.of("JSHMEM_SPML_TPC_PRIORITY", "1"), Map.of()))
                .hasMessageContainingAll("JSHMEM_SPML_TPC_PRIORITY", advice);
        assertThatThrownBy(() -> read(new byte[0], Map.of(), Map.of("spml_tcp_prio", "1")))
                .hasMessageContainingAll("-Dspml_tcp_prio", advice);
    }

    @Test
    void theProgramsOwnPropertiesAreLeftAlone() throws IOException {
        assertThat(read(new byte[0], Map.of("PATH", "/bin"), Map.of("app_size", "1", "user.dir", "/"))
                        .isSet(SIZE))
                .isFalse();
    }

    @Test
    void aBadValueIsRefusedWithItsOriginAndRange() {
        assertThatThrownBy(() -> read("spml_tcp_priority = high"))
                .isInstanceOf(Fault.class)
                .hasMessageContainingAll("'high'", "params.conf:1", "-1000 to 1000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFspml_tcp_priority = 7\r\n",
                "# note\r\rSPML_TCP_PRIORITY\t=\t7",
                "\n\n  spml_tcp_priority=\"7\"  \n// note\n",
                "/* a\n b */ spml_tcp_priority\u00A0= 7"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String file) throws IOException {
        assertThat(read(file).get(PRIORITY)).isEqualTo(7);
    }

    @Test
    void anotherEncodingIsRefusedWithTheCure() {
        for (Charset other : List.of(UTF_16, UTF_16LE, ISO_8859_1)) {
            assertThatThrownBy(() -> read("spml_tcp_priority = 7 # é".getBytes(other), Map.of(), Map.of()))
                    .hasMessageContaining("Save it as UTF-8");
        }
    }

    @Test
    void aFaultyFileIsRefusedWithItsLine() {
        assertThatThrownBy(() -> read("# a\nspml_tcp_priority 7")).hasMessageContainingAll(":2:", "name = value");
        assertThatThrownBy(() -> read("\n\n/* open\n")).hasMessageContainingAll(":3:", "never closed");
        assertThatThrownBy(() -> read("a\0b")).hasMessageContaining("not UTF-8 text");
        assertThatThrownBy(() -> read("#".repeat((1 << 20) + 1))).hasMessageContaining("limit of 1.0 MiB");
    }

    @Test
    void pesAgreeOnValuesHoweverTheyAreSpelt() throws IOException {
        assertThat(read("spml_tcp_priority = 20\nshmem_size = 1").uniformValues())
                .isEmpty();
        assertThat(read("spml_tcp_priority = 0x10").uniformValues()).isEqualTo(Map.of("spml_tcp_priority", "16"));
    }
}
