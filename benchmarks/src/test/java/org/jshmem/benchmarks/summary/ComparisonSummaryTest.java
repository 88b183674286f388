package org.jshmem.benchmarks.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

class ComparisonSummaryTest {
    private static final String RUNS = """
            workloads,shm,JSHMEM,put8,10,ns/op
            workloads,shm,Old,put8,25,ns/op
            workloads,shm,New,put8,50,ns/op
            workloads,shm,JSHMEM,put8,900,ns/op
            workloads,shm,Old,put8,35,ns/op
            workloads,shm,New,put8,20,ns/op
            workloads,shm,JSHMEM,put8,8,ns/op
            kernels,tcp,JSHMEM,sort,90,Mkeys/s
            kernels,tcp,Old,sort,50,Mkeys/s
            kernels,tcp,New,sort,100,Mkeys/s
            startup,shm,JSHMEM,hello,500,ms
            """;

    @TempDir
    Path folder;

    @Test
    void setsOurMedianAgainstTheBestRivals() throws IOException {
        List<ComparisonRow> rows = rows(RUNS);

        assertThat(ComparisonTables.tsv(rows).replace('\t', ',').lines().skip(1))
                .containsExactly("workloads,shm,put8,ns/op,10,30,Old,3,2", "kernels,tcp,sort,Mkeys/s,90,100,New,0.9,1");
        assertThat(ComparisonTables.markdown(rows))
                .contains("| put8 | ns/op | 10 | 30 | 3x | | | |\n", "| sort | Mkeys/s | | | | 90 | 100 | 0.9x |\n");
    }

    @Test
    void sectionsAndNamesMayHaveHyphens() throws IOException {
        assertThat(ComparisonTables.markdown(
                        rows("first-second,tcp,JSHMEM,a-hop,2,ms\nfirst-second,tcp,Old,a-hop,4,ms\n")))
                .contains("### first-second", "| a-hop | ms | | | | 2 | 4 | 2x |");
    }

    @Test
    void aBareLoopFollowsItsRowAndHasItsRival() throws IOException {
        String runs = """
                a,shm,JSHMEM,gather,8,ms
                a,shm,JSHMEM,heat,1,ms
                a,shm,JSHMEM,gather-bare,2,ms
                a,shm,Old,gather,4,ms
                a,shm,Old,heat,1,ms
                """;
        assertThat(ComparisonTables.markdown(rows(runs)))
                .contains("| gather | ms | 8 | 4 | 0.5x | | | |\n| gather-bare | ms | 2 | 4 | 2x | | | |\n| heat |");
    }

    @Test
    void aTableNamesItsRivalWithoutAVersion() throws IOException {
        String runs = """
                a,tcp,JSHMEM,get8,2,ms
                a,tcp,Open MPI 5.0.8,get8,4,ms
                encryption,tcp,JSHMEM,get8,5,ms
                encryption,tcp,unencrypted,get8,4,ms
                """;
        assertThat(ComparisonTables.markdown(rows(runs)))
                .containsSubsequence("TCP: JSHMEM | Open MPI |", "TCP: JSHMEM | unencrypted |", "| 5 | 4 | 0.8x |");
    }

    @Test
    void anEditedFileReadsLikeACleanOne() throws IOException {
        assertThat(rows("\uFEFF# edited\n" + RUNS.replace("\n", " \r\n\r\n"))).isEqualTo(rows(RUNS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,shm,JSHMEM,put8", "a,shm,JSHMEM,put8,0.0,ms", "a,shm,JSHMEM,<b>,1,ms"})
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> rows(RUNS + line)).hasMessageContaining("runs.tsv:12: ");
    }

    @Test
    void thePlotsAreWellFormed() throws Exception {
        assertThat(textOf(SpeedupPlot.of(rows(RUNS)))).contains("put8", "3x", "0.9x");
        assertThat(textOf(SizePlot.of(rows("""
                sizes,tcp,JSHMEM,get/64,1,ns/op
                sizes,tcp,Old,get/64,2,ns/op
                sizes,tcp,JSHMEM,get/1024,3,ns/op
                sizes,tcp,Old,get/1024,4,ns/op
                """)))).contains("get over tcp", "64 B", "1 KiB");
    }

    private static String textOf(String svg) throws Exception {
        assertThat(svg).doesNotContain("NaN", "Infinity");
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(svg)))
                .getDocumentElement()
                .getTextContent();
    }

    private List<ComparisonRow> rows(String runs) throws IOException {
        return ComparisonRow.of(
                MeasuredRun.readAll(Files.writeString(folder.resolve("runs.tsv"), runs.replace(',', '\t'))));
    }
}
