package org.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.jshmem.bootstrap.job.LauncherSettings;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SettingOptionsTest {
    @Test
    void aMisspeltVariableForThePesIsRefusedBeforeTheyStart() {
        assertThatThrownBy(() -> new SettingOptions().load(Map.of("JSHMEM_PLM_TIMEOT", "1")))
                .hasMessageContainingAll("JSHMEM_PLM_TIMEOT", "Did you mean plm_timeout?");
    }

    @Test
    void mcaOutranksAPropertyWhichOutranksAVariable() {
        Map<String, String> variables = Map.of("JSHMEM_PLM_TIMEOUT", "1");
        assertThat(timeout(variables)).isEqualTo("1");
        assertThat(timeout(variables, "-Dplm_timeout=2")).isEqualTo("2");
        assertThat(timeout(variables, "--mca", "plm_timeout", "3", "-Dplm_timeout=2"))
                .isEqualTo("3");
    }

    private static String timeout(Map<String, String> variables, String... words) {
        return CommandLine.populateCommand(new SettingOptions(), words)
                .load(variables)
                .text(LauncherSettings.TIMEOUT);
    }
}
