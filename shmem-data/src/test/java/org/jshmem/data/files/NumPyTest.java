package org.jshmem.data.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** NumPy writes files of every kind, a job copies each into every element type, and NumPy judges the copies. */
@Tag("slow")
class NumPyTest {
    private static final Path PYTHON = Path.of("/usr/bin/python3");

    private static final String WRITE = """
            import itertools, numpy
            random = numpy.random.default_rng(1)
            codes = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8".split()
            shapes = [(11,), (5, 7), (2, 3, 4)]
            kinds = itertools.product(codes, "<>", "CF", shapes)
            for n, (code, byte_order, order, shape) in enumerate(kinds):
                dtype = numpy.dtype(byte_order + code)
                values = numpy.frombuffer(random.bytes(int(numpy.prod(shape)) * dtype.itemsize), dtype).reshape(shape)
                values = values.view("u1") > 127 if code == "b1" else numpy.nan_to_num(values)
                with open("%d_%s.npy" % (n, "_".join(map(str, shape))), "wb") as file:
                    numpy.lib.format.write_array(file, numpy.asarray(values, order=order), (n // 3 % 3 + 1, 0))
            """;

    private static final String JUDGE = """
            import glob, io, os, numpy
            types = dict(byte="i1", short="<i2", int="<i4", long="<i8", float="<f4", double="<f8")
            copies = 0
            for name in glob.glob("*.npy"):
                values = numpy.load(name)
                for java, code in types.items():
                    # NumPy calls it safe to round a 64-bit integer.
                    rounds = values.dtype.kind in "iu" and values.itemsize == 8 and java == "double"
                    copy = name + "." + java
                    assert os.path.exists(copy) == (numpy.can_cast(values.dtype, code) and not rounds), copy
                    if os.path.exists(copy):
                        expected = io.BytesIO()
                        numpy.save(expected, values.astype(code, order="C"))
                        assert open(copy, "rb").read() == expected.getvalue(), copy
                        copies += 1
            print(copies)
            """;

    @TempDir
    Path folder;

    @Test
    void readsWhatNumPyWritesAndWritesTheSameBytes() throws Exception {
        assumeTrue(Files.isExecutable(PYTHON) && python("import numpy") == 0, "python3-numpy is not installed");
        assertThat(python(WRITE)).as(output()).isZero();
        List<String> names = Arrays.stream(folder.toFile().list())
                .filter(name -> name.endsWith(".npy"))
                .toList();
        Shmem.builder().pes(6).run(shmem -> {
            for (String name : names) {
                long[] shape = Arrays.stream(name.replace(".npy", "").split("_"))
                        .skip(1)
                        .mapToLong(Long::parseLong)
                        .toArray();
                for (Class<?> type :
                        List.of(byte.class, short.class, int.class, long.class, float.class, double.class)) {
                    BoxedArray array = BoxedArray.of(shmem.world(), type, shape);
                    try {
                        NpyFile.read(shmem.world(), folder.resolve(name), array, "", 0);
                        NpyFile.write(shmem.world(), folder.resolve(name + "." + type), array, "", 0);
                    } catch (ShmemException e) {
                        assertThat(e).hasMessageContaining("or a narrower type");
                    }
                }
            }
        });
        assertThat(python(JUDGE)).as(output()).isZero();
        assertThat(output().strip()).isEqualTo("444");
    }

    private int python(String script) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(PYTHON.toString(), "-W", "ignore", "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        try {
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
            return process.exitValue();
        } finally {
            process.destroyForcibly();
        }
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }
}
