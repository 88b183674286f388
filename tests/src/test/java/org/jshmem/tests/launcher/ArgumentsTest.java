package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArgumentsTest {
    static final String[] AWKWARD = {"-n", "7", "a b", "$HOME", "\"it's\"", "", "*", "@file", "--help", "--", "`id`;\\"
    };
    static final String AWKWARD_ECHOED = "args=<" + String.join("><", AWKWARD) + ">";

    @Test
    void aJarGetsAllWordsAfterItWhateverCollectorTheUserHasChosen(@TempDir Path folder) throws IOException {
        Result result = Command.jshmemOnClassPath(
                        "run", "-n", "1", "-jar", "" + Jars.of(EchoProgram.class, folder.resolve("app.jar")))
                .args(AWKWARD)
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC")
                .run();

        assertThat(result.expectSuccess().outLines()).containsOnlyOnce(AWKWARD_ECHOED);
    }

    @Test
    void everyPeGetsTheArgumentsPropertiesAndVariablesUnchanged() {
        Result result = Command.jshmem("run", "-np", "3", "-J-Dcolour=weak", "-Dcolour=deep $red", "-x", "COLOUR=a=b")
                .args("--tag-output")
                .program(EchoProgram.class, AWKWARD)
                .run()
                .expectSuccess();

        for (int rank = 0; rank < 3; rank++) {
            String tag = "[1," + rank + "]<stdout>:";
            assertThat(result.outLines())
                    .containsAll(List.of(tag + AWKWARD_ECHOED, tag + "property=deep $red", tag + "variable=a=b"));
        }
        assertThat(result.errLines())
                .containsExactlyInAnyOrder("[1,0]<stderr>:rank=0", "[1,1]<stderr>:rank=1", "[1,2]<stderr>:rank=2");
    }
}
