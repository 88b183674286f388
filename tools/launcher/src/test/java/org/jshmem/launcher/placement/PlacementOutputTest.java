package org.jshmem.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.policies.Placement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import picocli.CommandLine;

/** From the words of a command line to what it prints, on two packages of two cores with two threads each. */
class PlacementOutputTest {
    private static final String MODEL = "<script>&\"é";

    @TempDir
    private Path root;

    private final Map<String, String> settings = new HashMap<>();

    @BeforeEach
    void machine() throws IOException {
        for (int cpu = 0; cpu < 8; cpu++) {
            String folder = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
            write(folder + "core_cpus_list", cpu % 4 + "," + (cpu % 4 + 4));
            write(folder + "package_cpus_list", cpu % 4 < 2 ? "0-1,4-5" : "2-3,6-7");
        }
        write("proc/cpuinfo", "model name : " + MODEL);
        write("sys/class/net/eth0/device/numa_node", "0");
        write("ranks", "rank 0=b slot=1:0\nrank 1=a slot=0");
    }

    @Test
    void topoPrintsATree() {
        assertThat(topo("tree")).isEqualTo("""
                Machine: 2 packages, 4 cores, 8 CPUs, %s
                  NUMA node 0
                    Package 0
                      Core 0: CPUs 0,4
                      Core 1: CPUs 1,5
                    Package 1
                      Core 2: CPUs 2,6
                      Core 3: CPUs 3,7
                  Network eth0 (NUMA node 0)
                """.formatted(MODEL));
    }

    @Test
    void topoPrintsTsvLevelByLevel() {
        assertThat(topo("TSV"))
                .startsWith("package\t0-1,4-5\npackage\t2-3,6-7\nnuma\t0-7\ncore\t0,4\n")
                .endsWith("hwthread\t3\nhwthread\t7\n");
    }

    @Test
    void picturesAreXmlInWhichTextStaysText() throws Exception {
        assertThat(texts(topo("svg")))
                .contains("Machine: 2 packages, 4 cores, 8 CPUs, " + MODEL, "Package 1", "Core 3", "CPU 7");
    }

    @Test
    void aPictureShowsEachPeUnderItsCpus() throws Exception {
        assertThat(texts(dryRun("--host a:2 --map-by socket --bind-to core --format svg")))
                .containsSequence("Core 0", "CPU 0", "CPU 4", "PE 0", "Core 1", "CPU 1", "CPU 5", "Package 1")
                .containsSequence("Core 2", "CPU 2", "CPU 6", "PE 1");
        assertThat(texts(dryRun("--host a:2 --map-by hwthread --format svg")))
                .containsSequence("CPU 0", "PE 0", "CPU 4", "PE 1");
        assertThat(texts(dryRun("--host a:3 --format svg"))).contains("Unbound, on any CPU: PE 0-2");
    }

    @Test
    void aDryRunPrintsATable() {
        assertThat(dryRun("--host node1.example.org:2 --map-by socket:PE=2")).isEqualTo("""
                PE  Host   Package  NUMA  Cores  CPUs
                0   node1  0        0     0-1    0-1,4-5
                1   node1  1        0     2-3    2-3,6-7
                """);
    }

    @Test
    void reportsBindingsInOpenMpisWords() {
        assertThat(dryRun("--host a --cpu-list 2-3 --report-bindings"))
                .contains("] MCW rank 0 bound to socket 1[core 2[hwt 0-1]], socket 1[core 3[hwt 0-1]]: [../..][BB/BB]");
        assertThat(dryRun("--host a:2 --map-by hwthread --report-bindings"))
                .contains("rank 1 bound to socket 0[core 0[hwt 1]]: [.B/..][../..]");
        assertThat(dryRun("--host a --report-bindings")).containsPattern("\\[a:\\d+] MCW rank 0 is not bound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a -H b:2 -np 2                                | 0 a unbound;1 b unbound;
            --host a:*,b:* --npernode 1 --bind-to core       | 0 a 0,4;1 b 0,4;
            -host a:*,b:* -npernode 1 -bind-to core          | 0 a 0,4;1 b 0,4;
            --host a:* --npersocket 1                        | 0 a 0-1,4-5;1 a 2-3,6-7;
            --host a -n 2 --oversubscribe                    | 0 a unbound;1 a unbound;
            --host a --cpus-per-proc 3 --use-hwthread-cpus   | 0 a 0-1,4;
            --host localhost,a --nolocal                     | 0 a unbound;
            --rankfile ROOT/ranks                            | 0 b 2,6;1 a 0,4;
            --map-by rankfile:file=ROOT/ranks                | 0 b 2,6;1 a 0,4;
            """)
    void flagsAreShortForPolicies(String options, String rows) {
        assertThat(dryRun(options + " --format tsv"))
                .isEqualTo(rows.replace(' ', '\t').replace(';', '\n'));
    }

    @Test
    void aCpuQuotaLowersOnlyTheDefaultSize() throws IOException {
        write("sys/fs/cgroup/cpu.max", "200000 100000");
        assertThat(dryRun("--format tsv")).hasLineCount(2);
        assertThat(dryRun("--format tsv --host a:*,b:3")).hasLineCount(5);
        assertThat(dryRun("--format tsv --map-by slot:PE=2")).hasLineCount(1);
        assertThat(dryRun("--format tsv --host a:* -n 4")).hasLineCount(4);
        assertThat(dryRun("--format tsv --host a:* --npernode 3")).hasLineCount(3);
    }

    @Test
    void displayMapAddsTheTable() {
        assertThat(dryRun("--host a --format tsv --display-map")).startsWith("0\ta\tunbound\nPE  Host");
    }

    @Test
    void settingsAreDefaultsThatOptionsOverride() {
        settings.putAll(Map.of("rmaps_base_mapping_policy", "socket", "hwloc_base_binding_policy", "core"));
        assertThat(dryRun("--host a:2 --format tsv")).endsWith("1\ta\t2,6\n");
        assertThat(dryRun("--host a:2 --format tsv --map-by slot")).endsWith("1\ta\t1,5\n");
        settings.put("hwloc_base_binding_policy", "cores");
        assertThatThrownBy(() -> dryRun("-n 1")).hasMessageContainingAll("hwloc_base_binding_policy", "mean core?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --map-by sokcet                              | Cannot use --map-by 'sokcet'
            --format png                                 | table, tsv, svg
            --rankfile ROOT/ranks --map-by node          | --rankfile and --map-by BYNODE conflict
            --rankfile ROOT/ranks --bind-to socket       | Leave --bind-to out
            --npernode 2 --map-by core                   | conflict
            --npernode 2 --npersocket 1                  | --npernode and --npersocket conflict
            --map-by rankfile                            | needs the file
            --map-by slot:nooversubscribe --oversubscribe | conflict
            --map-by slot:pe=2 --cpus-per-proc 3         | both 2 and 3
            --cpu-list 3-1                               | Cannot use --cpu-list '3-1'
            """)
    void refusesBadOptions(String options, String reason) {
        assertThatThrownBy(() -> dryRun(options)).isInstanceOf(Fault.class).hasMessageContaining(reason);
    }

    @Test
    void aRealRunRefusesAnImaginaryMachine() {
        PlacementOptions options = CommandLine.populateCommand(new PlacementOptions(), "--sysroot", root.toString());
        assertThatThrownBy(() -> options.request(Settings.of(settings), Map.of()))
                .hasMessageContaining("Add --dry-run");
    }

    private String topo(String format) {
        StringWriter out = new StringWriter();
        int status = new CommandLine(new TopoCommand())
                .setOut(new PrintWriter(out))
                .execute("--sysroot", root.toString(), "--format", format);
        assertThat(status).isZero();
        return out.toString();
    }

    private String dryRun(String words) {
        String[] args = List.of(("--dry-run --sysroot ROOT " + words).split(" ")).stream()
                .map(word -> word.replace("ROOT", root.toString()))
                .toArray(String[]::new);
        PlacementOptions options = CommandLine.populateCommand(new PlacementOptions(), args);
        List<Placement> placements = options.request(Settings.of(settings), Map.of())
                .place(_ -> options.sysroot().orElseThrow());
        StringWriter out = new StringWriter();
        options.printDryRun(placements, new PrintWriter(out));
        options.reportBindings(placements, new PrintWriter(out));
        return out.toString();
    }

    private static List<String> texts(String svg) throws Exception {
        NodeList texts = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(svg)))
                .getElementsByTagName("text");
        return IntStream.range(0, texts.getLength())
                .mapToObj(i -> texts.item(i).getTextContent())
                .toList();
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
