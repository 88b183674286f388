package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VtkSeriesTest {
    private static final String ODD_NAME = "<\"größe\" & 100%s>";

    /** VTK has no reader for the index, which is ParaView's, so its own XML parser reads that. */
    private static final String JUDGE = """
            from vtkmodules.vtkIOXML import vtkXMLImageDataReader
            from vtkmodules.vtkIOXMLParser import vtkXMLDataParser
            for series, spacing, shape in ("flat & wide", (2, .5, 1), (7, 5, 1)), ("solid", (3, 2, .5), (4, 3, 2)):
                parser = vtkXMLDataParser()
                parser.SetFileName(series + ".pvd")
                assert parser.Parse() and parser.GetRootElement().GetAttribute("type") == "Collection"
                collection = parser.GetRootElement().FindNestedElementWithName("Collection")
                for n in range(collection.GetNumberOfNestedElements()):
                    entry = collection.GetNestedElement(n)
                    time = float(entry.GetAttribute("timestep"))
                    reader = vtkXMLImageDataReader()
                    reader.SetFileName(entry.GetAttribute("file"))
                    reader.Update()
                    image = reader.GetOutput()
                    assert (image.GetSpacing(), image.GetDimensions()) == (spacing, shape)
                    doubles = image.GetPointData().GetArray("u")
                    floats = image.GetPointData().GetArray('<"gr\\u00f6\\u00dfe" & 100%s>')
                    assert (doubles.GetDataTypeAsString(), floats.GetDataTypeAsString()) == ("double", "float")
                    for point in range(image.GetNumberOfPoints()):
                        x, y, z = (place / step for place, step in zip(image.GetPoint(point), spacing))
                        assert doubles.GetValue(point) == time + 100 * z + 10 * y + x
                        assert floats.GetValue(point) == -x
                    print(time)
            """;

    private static void write(Team team, Path path, int[] shape, double... times) {
        DoubleGrid u = DoubleGrid.builder(team, shape).build();
        FloatGrid v = FloatGrid.builder(team, shape).halo(2).build();
        VtkSeries series = VtkSeries.create(team, path).add(ODD_NAME, v).add("u", u);
        for (double time : times) {
            if (shape.length == 2) {
                u.fill((i, j) -> time + 10 * i + j);
                v.fill((_, j) -> -j);
                series.spacing(.5, 2).write(time);
            } else {
                u.fill((i, j, k) -> time + 100 * i + 10 * j + k);
                v.fill((_, _, k) -> -k);
                series.spacing(.5, 2, 3).write(time);
            }
        }
    }

    @ShmemTest(
            pes = {1, 2, 3, 5, 7, 12},
            spml = "mixed")
    void aRestartedSeriesIsTheUndisturbedOneOnAnyPeCount(Shmem shmem, @TempDir Path folder) throws IOException {
        Team alone = shmem.world().split(shmem.myPe(), 0);
        int[] shape = shmem.nPes() % 2 == 0 ? new int[] {2, 5} : new int[] {3, 4, 5};
        write(shmem.world(), folder.resolve("a.pvd"), shape, 0, 1, 2, 3);
        write(shmem.world(), folder.resolve("a.pvd"), shape, 1, 1.5);
        if (shmem.myPe() == 0) {
            Path undisturbed = Files.createDirectory(folder.resolve("undisturbed"));
            write(alone, undisturbed.resolve("a.pvd"), shape, 0, 1, 1.5);
            List<String> names = List.of("a.pvd", "a_000000.vti", "a_000001.vti", "a_000002.vti");
            assertThat(folder.toFile().list()).hasSize(names.size() + 1);
            for (String name : names) {
                assertEquals(-1, Files.mismatch(folder.resolve(name), undisturbed.resolve(name)), name);
            }
        }
    }

    @ShmemTest(pes = 2, spml = "shm")
    void mistakesAreRefusedAndAnotherProgramsFileIsKept(Shmem shmem, @TempDir Path folder) throws IOException {
        Path path = folder.resolve("a.pvd");
        DoubleGrid u = DoubleGrid.builder(shmem, 4, 4).build();
        DoubleGrid coarse = u.coarsened();
        VtkSeries series = VtkSeries.create(shmem.world(), path);
        assertThatIllegalStateException().isThrownBy(() -> series.write(0)).withMessageContaining("call add");
        series.add("u", u);
        var refused = assertThatIllegalArgumentException();
        refused.isThrownBy(() -> VtkSeries.create(shmem.world(), folder)).withMessageContaining(".pvd");
        refused.isThrownBy(() -> series.add("u", u)).withMessageContaining("already");
        refused.isThrownBy(() -> series.add("a\nb", u)).withMessageContaining("printable");
        refused.isThrownBy(() -> series.add("coarse", coarse)).withMessageContaining("series of its own");
        refused.isThrownBy(() -> series.spacing(1, 1, 1)).withMessageContaining("each dimension");
        refused.isThrownBy(() -> series.spacing(1, 0)).withMessageContaining("positive");
        refused.isThrownBy(() -> series.write(Double.NaN)).withMessageContaining("finite");
        assertThatThrownBy(() -> series.write(shmem.myPe())).isInstanceOf(CollectiveMismatchException.class);
        String collection =
                "<VTKFile type='Collection'><Collection><DataSet timestep='1' file='%s'/></Collection></VTKFile>";
        for (String foreign : List.of("notes", "<html/>", collection.formatted("../mesh.vtu"))) {
            if (shmem.myPe() == 0) {
                Files.writeString(path, foreign);
            }
            assertThatThrownBy(() -> series.write(0))
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContaining("another name");
            assertThat(path).hasContent(foreign);
            shmem.barrierAll();
        }
        if (shmem.myPe() == 0) {
            Files.writeString(path, "\uFEFF\r\n\t" + collection.formatted("a_000007.vti") + "\r\n");
        }
        series.write(2);
        assertThat(path).content().contains("a_000007.vti", "a_000008.vti");
    }

    @Tag("slow")
    @Test
    void vtkReadsEverySnapshot(@TempDir Path folder) throws Exception {
        assumeTrue(
                Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/vtkmodules")),
                "python3-vtk9 is not installed");
        Shmem.builder().pes(5).run(shmem -> {
            write(shmem.world(), folder.resolve("flat & wide.pvd"), new int[] {5, 7}, 0, 0.25, 7);
            write(shmem.world(), folder.resolve("flat & wide.pvd"), new int[] {5, 7}, 0.5);
            write(shmem.world(), folder.resolve("solid.pvd"), new int[] {2, 3, 4}, -1);
        });
        Path output = folder.resolve("output");
        Process python = new ProcessBuilder("/usr/bin/python3", "-c", JUDGE)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(python.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            python.destroyForcibly();
        }
        assertThat(Files.readAllLines(output)).containsExactly("0.0", "0.25", "0.5", "-1.0");
    }
}
