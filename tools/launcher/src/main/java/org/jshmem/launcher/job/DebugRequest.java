package org.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.launcher.node.Node.Channel;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.placement.hosts.JobHost;

/**
 * What {@code --debug PE[:PORT]} asks: that one PE's JVM waits for a debugger. It listens on loopback only, because
 * whoever attaches can run any code.
 *
 * @param port 0 for any free one
 */
public record DebugRequest(int rank, int port) {
    /** The settings that would take a PE at a breakpoint for a failure. The value 0 turns each off. */
    public static final List<String> TIME_LIMITS =
            List.of("shmem_stall_timeout", "spml_tcp_connect_timeout", "bootstrap_host_timeout", "plm_timeout");

    private static final int USUAL_PORT = 5005;
    private static final int MAX_PORT = 65_535;
    private static final String LOOPBACK = "127.0.0.1:";
    private static final Pattern OPTION = Pattern.compile("(\\d{1,9})(?::(\\d{1,5}))?");
    /** What the JVM prints on stdout once a debugger can attach. */
    private static final Pattern LISTENING = Pattern.compile("Listening for transport dt_socket at address: (\\d+)");

    public static DebugRequest parse(String text) {
        Matcher option = OPTION.matcher(text);
        if (option.matches()) {
            int port = option.group(2) == null ? USUAL_PORT : Integer.parseInt(option.group(2));
            if (port <= MAX_PORT) {
                return new DebugRequest(Integer.parseInt(option.group(1)), port);
            }
        }
        throw Fault.badInput("Bad value '" + TextFile.excerpt(text)
                + "' for --debug: expected a PE and perhaps a port up to " + MAX_PORT + ", as in 0 or 2:8000.");
    }

    void checkRank(int pes) {
        if (rank >= pes) {
            throw Fault.badInput("--debug names PE " + rank + ", but the job's PEs are 0 to " + (pes - 1) + ".");
        }
    }

    String jvmFlag() {
        return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=" + LOOPBACK + port;
    }

    /** Watches the PE's output, and says how to attach as soon as that would work. */
    PeOutput announcer(JobHost host, boolean onThisMachine, Consumer<String> say) {
        return new PeOutput() {
            private boolean announced;

            @Override
            public void accept(int writer, Channel channel, byte[] bytes) {
                if (writer == rank && channel == Channel.OUT && !announced) {
                    Matcher listening = LISTENING.matcher(new String(bytes, ISO_8859_1));
                    announced = listening.find();
                    if (announced) {
                        say.accept(instructions(host, onThisMachine, listening.group(1)));
                    }
                }
            }
        };
    }

    private String instructions(JobHost host, boolean onThisMachine, String boundPort) {
        String address = LOOPBACK + boundPort;
        String tunnel = "\n  ssh -f -L " + boundPort + ":" + address
                + host.port().stream().mapToObj(ssh -> " -p " + ssh).findAny().orElse("")
                + host.user().map(user -> " -l " + user).orElse("") + " " + host.name() + " sleep 60";
        return "jshmem: PE " + rank + " (" + host.label() + ") waits for a debugger, and the job's time limits are off."
                + (onThisMachine ? " Attach with:" : " Forward its port to this host, and attach:" + tunnel)
                + "\n  jdb -attach " + address;
    }
}
