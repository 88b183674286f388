package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds the compiled forms of seeded random bodies to the plain ones, bit for bit. */
class RandomBodiesTest {
    private static final int[] PES = {1, 2, 3, 1, 5, 1, 7, 2, 12};

    /** Rows shorter and longer than a vector, and thin and empty tiles. */
    private static final int[][] SHAPES = {{4, 19}, {7, 3}, {2, 37}, {3, 1}, {5, 16}};

    @TempDir
    Path folder;

    @Test
    void aFewBodies() throws Exception {
        check(0, 6);
    }

    @Test
    @Tag("slow")
    @Timeout(900)
    void manyBodies() throws Exception {
        check(Integer.getInteger("bodies.first", 6), Integer.getInteger("bodies.count", 169));
    }

    @SuppressWarnings("unchecked")
    private void check(int firstSeed, int count) throws Exception {
        StringBuilder source = new StringBuilder("import org.jshmem.data.*;\n");
        for (int seed = firstSeed; seed < firstSeed + count; seed++) {
            source.append("class Body%d implements java.util.function.Function<LoopFields, PointLoop.Formula> {\n"
                    .formatted(seed));
            source.append("public PointLoop.Formula apply(LoopFields s) { return ");
            source.append(RandomBodySource.formula(seed)).append("; } }\n");
        }
        String file = Files.writeString(folder.resolve("Bodies.java"), source).toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-Xlint:none", file))
                .isZero();

        int threw = 0;
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            for (int seed = firstSeed; seed < firstSeed + count; seed++) {
                var constructor = loader.loadClass("Body" + seed).getDeclaredConstructor();
                constructor.setAccessible(true);
                threw += LoopOracle.check(
                        "seed " + seed + ": " + RandomBodySource.formula(seed),
                        PES[seed % PES.length],
                        SHAPES[seed % SHAPES.length],
                        LoopFields::loop,
                        (Function<LoopFields, PointLoop.Formula>) constructor.newInstance(),
                        true);
            }
        }
        // A body that throws shows little.
        assertThat(threw).isLessThan(count);
    }
}
