package org.jshmem.placement.policies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import org.jshmem.mca.Settings;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.topology.BindingMethod;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.PeSite;
import org.jshmem.topology.SystemFiles;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Starts real JVMs, which ask the kernel what became of them. */
@EnabledOnOs(OS.LINUX)
class RealBindingTest {
    private static final JvmBinding UNBOUND = new JvmBinding(List.of(), List.of());
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String LOCAL_ONLY = "-Dhwloc_base_mem_alloc_policy=local_only";

    private final Topology here = Topology.discover();
    private final CpuSet lastCpu = here.parts(TopologyLevel.HWTHREAD).getLast().cpus();

    /** Settles, then prints the affinities of all of its threads and its memory policy. */
    static final class Probe {
        static void main() throws IOException {
            PeSite site = PeSite.settle(Settings.load(Map.of(), "the test"));
            Set<String> affinities = new TreeSet<>();
            for (String thread : SystemFiles.LIVE.names("/proc/self/task")) {
                String status = SystemFiles.LIVE.text("/proc/self/task/" + thread + "/status");
                affinities.add(SystemFiles.field(status, "Cpus_allowed_list"));
            }
            // A thread that has just ended has no status.
            affinities.remove("");
            Path maps = Path.of("/proc/thread-self/numa_maps");
            String policy = Files.exists(maps) ? Files.readString(maps).split("\\s")[1] : "default";
            IO.println(affinities + " " + Runtime.getRuntime().availableProcessors() + " " + site.isBound() + " "
                    + policy);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TASKSET", "LIBC"})
    void everyThreadIsBoundAndNothingIsPrinted(BindingMethod binder) throws Exception {
        assumeTrue(binder == BindingMethod.LIBC || here.binder() == binder, "taskset is not installed");
        assertThat(probe(binding(binder), NATIVE_ACCESS)).isEqualTo("[" + lastCpu + "] 1 true default\n");
    }

    @Test
    void localOnlyBindsMemoryToTheNodeOfTheCpus() throws Exception {
        assumeTrue(Files.exists(Path.of("/proc/self/numa_maps")), "this kernel has no NUMA support");
        String output = probe(binding(here.binder()), NATIVE_ACCESS, LOCAL_ONLY);
        assumeFalse(output.contains("seccomp"), "this container forbids memory policies");
        assertThat(output)
                .matches(".* bind:"
                        + here.parts(TopologyLevel.NUMA, lastCpu).getFirst().id() + "\n");
    }

    @ParameterizedTest
    @CsvSource({"silent, false, true", "warn, true, true", "error, true, false"})
    void aFailedMemoryBindingDoesAsTold(String action, boolean says, boolean goesOn) throws Exception {
        String output = probe(
                UNBOUND, "--illegal-native-access=deny", LOCAL_ONLY, "-Dhwloc_base_mem_bind_failure_action=" + action);
        assertThat(output.contains("Cannot keep memory")).as(output).isEqualTo(says);
        assertThat(output.endsWith(" default\n")).as(output).isEqualTo(goesOn);
    }

    @Test
    void aCpuThatDoesNotExistIsRefused() throws Exception {
        assertThat(probe(UNBOUND, NATIVE_ACCESS, "-Dhwloc_base_bind_cpus=" + lastCpu + ",60000"))
                .contains("Cannot bind to CPUs " + lastCpu + ",60000", "grants only " + lastCpu);
    }

    @Test
    void anotherSystemGoesOnWithoutTheMemoryPolicyAndRefusesToBind() throws Exception {
        assertThat(probe(UNBOUND, "-Dos.name=Mac OS X", "-Dos.arch=x86_64", LOCAL_ONLY))
                .contains("warning: Cannot keep memory", "only Linux supports it")
                .endsWith(" default\n");
        assertThat(probe(UNBOUND, "-Dos.name=Mac OS X", "-Dhwloc_base_bind_cpus=60000"))
                .contains("Cannot bind to CPUs 60000", "only Linux supports it");
    }

    private JvmBinding binding(BindingMethod binder) {
        Topology topology = new Topology("", 0, here.parts(), here.nodes(), List.of(), binder);
        OptionalInt none = OptionalInt.empty();
        JobHost host = new JobHost("here", "here", true, none, none, Optional.empty(), none);
        return JvmBinding.of(new Placement(0, host, topology, Optional.of(lastCpu)));
    }

    private static String probe(JvmBinding binding, String... flags) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(binding.prefix());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(binding.jvmFlags());
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The JVM announces these.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }
}
