package org.jshmem.tests.cluster;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The hosts head, n1, n2 and n3, which cluster.sh describes. All tests of a run share them. */
final class Cluster implements AutoCloseable {
    static final String TWO_PER_HOST = "n1:2,n2:2,n3:2";

    private static final String HOME = "/run/cluster/home";
    private static final String PATH = Checkout.JAVA.getParent() + ":/usr/sbin:/usr/bin:/sbin:/bin";
    private static final String TOOLS = "unshare nsenter ip ss nft vde_switch wirefilter ssh sshd munged slurmctld"
            + " slurmd srun script mpiexec.hydra mpirun.openmpi";
    private static final String[] UNSHARE =
            "unshare --pid --net --mount --uts --fork --kill-child --mount-proc".split(" ");

    private final Running script;
    private final long firstProcess;

    /** Gives test methods the cluster, or skips them and says why. */
    static final class Provider implements BeforeEachCallback, ParameterResolver {
        @Override
        public void beforeEach(ExtensionContext context) {
            String obstacle = context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Provider.class, _ -> obstacle(), String.class);
            assumeTrue(obstacle.isEmpty(), obstacle);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Cluster.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Cluster.class, _ -> new Cluster(), Cluster.class);
        }
    }

    /** A cluster of its own, with hosts n1, n2 and so on, that have one network and ssh but no Slurm. */
    static Cluster ofPlainHosts(int hosts) {
        return new Cluster(Integer.toString(hosts));
    }

    private Cluster(String... scriptArgs) {
        Path source = Checkout.ROOT.resolve("tests/src/test/resources/org/jshmem/tests/cluster/cluster.sh");
        script = prepare(Command.of("bash", source.toString()).args(scriptArgs).under(UNSHARE))
                .start();
        try {
            script.awaitLines("ready", 1);
        } catch (AssertionError e) {
            script.close();
            throw e;
        }
        firstProcess = ProcessHandle.of(script.pid())
                .flatMap(unshare -> unshare.children().findFirst())
                .orElseThrow()
                .pid();
    }

    /** The command, on a host and in the home folder that all hosts share. */
    Command on(String host, Command command) {
        return prepare(command)
                .under("env", "-C", HOME, "/run/cluster/on", host)
                .under("nsenter", "--target", Long.toString(firstProcess), "--pid", "--net", "--mount", "--uts", "--");
    }

    /** Runs a shell command that must succeed, and returns its output. */
    String shell(String host, String script) {
        return on(host, Command.of("sh", "-ec", script)).run().expectSuccess().out();
    }

    /** {@code jshmem run} on n1, with two PEs on each host. Add a program. */
    Command launch(String... options) {
        return on("n1", Command.jshmem("run", "-n", "6", "--host", TWO_PER_HOST).args(options));
    }

    /** Takes a host off the main network without a word to either side, until the result is closed. */
    AutoCloseable cutOff(String host) {
        shell("head", "ip link set " + host + "-eth0 nomaster; ip link set " + host + "-wan0 down");
        return () -> {
            shell("head", "ip link set " + host + "-eth0 master lan; ip link set " + host + "-wan0 up");
            for (String each : List.of("head", "n1", "n2", "n3")) {
                shell(each, "ip neighbour flush all");
            }
        };
    }

    /** Kills a host's helper and PEs in one go. A host is told by its namespace for the host name. */
    void killJvms(String host) {
        shell(host, """
                for process in /proc/[0-9]*; do
                  if [ $process/ns/uts -ef /proc/self/ns/uts ] && grep -qsx java $process/comm; then
                    jvms="$jvms ${process#/proc/}"
                  fi
                done
                kill -s KILL $jvms""");
    }

    /** Waits until no JVM runs on any host, and no host has a file in /dev/shm. */
    void awaitNothingLeft() {
        String leftovers = "grep -lx java /proc/[0-9]*/comm 2>/dev/null || true;"
                + " for host in $(basename -s .hosts /run/cluster/*.hosts); do /run/cluster/on $host ls -A /dev/shm; done";
        script.awaitUntil(
                "all PEs and their files to go", () -> shell("head", leftovers).isEmpty());
    }

    @Override
    public void close() {
        script.close();
    }

    private static Command prepare(Command command) {
        return command.env("PATH", PATH)
                .env("HOME", HOME)
                .env("SLURM_CONF", "/run/cluster/slurm.conf")
                .env("SSH_AUTH_SOCK", null)
                .limit(Duration.ofSeconds(100));
    }

    /** Why no cluster can be built here, said once; empty when one can. */
    private static String obstacle() {
        List<String> missing = Stream.of(TOOLS.split(" "))
                .filter(tool -> Stream.of(PATH.split(":")).noneMatch(bin -> Files.exists(Path.of(bin, tool))))
                .toList();
        String need;
        if (!missing.isEmpty()) {
            need = missing + ", which .ci/install-cluster-tools installs";
        } else if (Command.of("test", "-w", "/dev/net/tun").under(UNSHARE).run().status() != 0) {
            need = "root, the right to make namespaces, and /dev/net/tun";
        } else {
            return "";
        }
        String message = "Skipping the cluster tests: they need " + need + ".";
        System.err.println(message);
        return message;
    }
}
