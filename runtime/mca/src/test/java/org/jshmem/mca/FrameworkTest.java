package org.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameworkTest {
    private static final Framework SPML = Framework.named("spml", "transports");

    private record Fixed(String name, int priority) implements Component {
        @Override
        public int priority(Settings settings) {
            return priority;
        }
    }

    private static String admit(String list) {
        SettingCatalog catalog =
                new SettingCatalog(List.<SettingGroup>of(() -> List.of(SPML.selector(), SPML.verbose())));
        Settings settings = Settings.read(catalog, Path.of("no such file"), Map.of(), Map.of("spml", list));
        List<Fixed> installed = List.of(new Fixed("tcp", 20), new Fixed("off", -1), new Fixed("shm", 100));
        return SPML.admit(installed, settings, SPML.log(settings, "test")).stream()
                .map(Fixed::name)
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"''|shm tcp", "tcp|tcp", "tcp,shm|shm tcp", "' TCP, '|tcp", "^shm|tcp", "^shm,tcp|''", "off|''"})
    void theListAdmitsAndPriorityOrders(String list, String expected) {
        assertThat(admit(list)).isEqualTo(expected);
    }

    @Test
    void namesMatchExactly() {
        assertThatThrownBy(() -> admit("sh")).hasMessageContainingAll("'sh'", "-Dspml", "Did you mean shm?");
    }

    @Test
    void aListCannotBothIncludeAndExclude() {
        assertThatThrownBy(() -> admit("shm,^tcp")).hasMessageContaining("can only come first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"^shm # it is too small", "^shm tcp", "^shm;tcp", "^ｓｈｍ"})
    void aListToAvoidHoldsNothingButNames(String list) {
        assertThatThrownBy(() -> admit(list)).hasMessageContainingAll(list, "only names and commas");
    }
}
