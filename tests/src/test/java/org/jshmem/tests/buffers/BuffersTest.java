package org.jshmem.tests.buffers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuffersTest {
    @TempDir
    Path folder;

    @Tag("slow")
    @Test
    void viewsWorkUnderTheLauncherWithNoWarning() {
        Result result = Command.jshmem("run", "-n", "3", "-Dspml_shm_group_size=2")
                .args("-Dshmem_symmetric_size=64m", "-Dmemheap_pool_size=64m")
                .program(ViewsProgram.class)
                .run()
                .expectSuccess();
        assertThat(result.outLines()).containsExactly("ok", "ok", "ok");
        assertThat(result.err()).isEmpty();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"agrona,false", "chronicle,false", "agrona,true", "chronicle,true"})
    void theFlagsThatARefusalNamesAreEnough(String kind, boolean asModules) throws IOException {
        Result refusal =
                java(asModules).args(OneViewProgram.class.getName(), kind).run().expectSuccess();
        assertThat(refusal.out()).contains("Buffers." + kind, "--add-opens java.base/");
        assertThat(refusal.err()).isEmpty();

        Result mended = java(asModules)
                .args(refusal.outLines().getLast().split(" "))
                .args("-verbose:class", OneViewProgram.class.getName(), kind)
                .run()
                .expectSuccess();
        assertThat(mended.outLines()).contains("42");
        assertThat(mended.err()).doesNotContain("WARNING");
        assertThat(mended.out().contains("net.openhft"))
                .as("Chronicle was loaded")
                .isEqualTo(kind.equals("chronicle"));
    }

    private Command java(boolean asModules) throws IOException {
        if (!asModules) {
            return Command.java();
        }
        // The program goes alone, since the other test classes bring a transport that the modules do not export to.
        String name = OneViewProgram.class.getName().replace('.', '/') + ".class";
        Files.createDirectories(folder.resolve(name).getParent());
        try (InputStream bytes = OneViewProgram.class.getResourceAsStream("/" + name)) {
            Files.copy(bytes, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
        }
        return Command.of(Checkout.JAVA.toString(), "-p", Checkout.productClassPath(), "--add-modules", "org.jshmem")
                .args("-cp", folder.toString());
    }
}
