package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jshmem.tests.harness.Checkout;
import org.junit.jupiter.api.Test;

/** In a carelessly merged jar, one module's list of services has overwritten the others'. */
class MergedJarTest {
    private static final String GROUPS = "META-INF/services/org.jshmem.mca.SettingGroup";

    @Test
    void theMendIsNamedWhicheverListSurvives() throws Exception {
        List<URL> lists = Collections.list(getClass().getClassLoader().getResources(GROUPS));
        assertThat(lists).hasSizeGreaterThan(2);
        for (URL survivor : lists) {
            try (Merged jar = new Merged(survivor)) {
                Class<?> shmem = jar.loadClass("org.jshmem.Shmem");
                Object builder = shmem.getMethod("builder").invoke(null);
                assertThatThrownBy(() -> shmem.getMethod("init").invoke(null))
                        .cause()
                        .hasMessageContaining("ServicesResourceTransformer");
                assertThatThrownBy(() ->
                                builder.getClass().getMethod("pes", int.class).invoke(builder, 2))
                        .cause()
                        .hasMessageContaining("ServicesResourceTransformer");
            }
        }
    }

    private static final class Merged extends URLClassLoader {
        private final URL survivor;

        Merged(URL survivor) throws IOException {
            super(new URL[0], getPlatformClassLoader());
            this.survivor = survivor;
            for (String entry : Checkout.productClassPath().split(File.pathSeparator)) {
                addURL(Path.of(entry).toUri().toURL());
            }
        }

        @Override
        public Enumeration<URL> findResources(String name) throws IOException {
            return name.equals(GROUPS) ? Collections.enumeration(List.of(survivor)) : super.findResources(name);
        }
    }
}
