package org.jshmem.bootstrap.pmi;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jshmem.bootstrap.hub.HubAdmission;
import org.jshmem.bootstrap.hub.HubClient;
import org.jshmem.bootstrap.hub.HubContact;
import org.jshmem.bootstrap.hub.HubListener;
import org.jshmem.bootstrap.hub.ProcessMembership;
import org.jshmem.bootstrap.job.BootstrapComponent;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.OutsideStarter;
import org.jshmem.bootstrap.job.RankAndSize;
import org.jshmem.bootstrap.job.SlurmShell;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Deadline;
import org.jshmem.net.HostAndPort;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.NetworkSettings;

/** A PE that Slurm's {@code srun --mpi=pmi2} or MPICH's Hydra started. PMI only spreads the way to PE 0's hub. */
public final class PmiComponent implements BootstrapComponent {
    private static final String FD = "PMI_FD";
    private static final String PORT = "PMI_PORT";
    private static final String NO_HUB = "none";

    public PmiComponent() {}

    @Override
    public String name() {
        return "pmi";
    }

    @Override
    public int priority(Settings settings) {
        Map<String, String> variables = System.getenv();
        boolean offered = variables.containsKey(FD) || variables.containsKey(PORT);
        // A lone task that asks for threads, as in an interactive shell, is not joining anything.
        boolean wantsThreads = "1".equals(variables.get("PMI_SIZE")) && settings.isSet(BootstrapSettings.PES);
        // Open MPI's mpirun, run from a task, passes on that task's variables.
        return offered
                        && !wantsThreads
                        && !OutsideStarter.OPEN_MPI.startedThisProcess(variables)
                        && !SlurmShell.startedThisProcess(variables)
                ? 50
                : -1;
    }

    @Override
    public List<Job> join(Settings settings) {
        return ProcessMembership.join(() -> admit(settings, System.getenv()));
    }

    static HubAdmission admit(Settings settings, Map<String, String> variables) {
        Duration limit = settings.get(BootstrapSettings.JOIN_TIMEOUT);
        // A read from the descriptor has no time limit of its own.
        FutureTask<HubAdmission> session = new FutureTask<>(
                () -> variables.containsKey(FD) ? overDescriptor(settings, variables) : overPort(settings, variables));
        Thread.ofPlatform().daemon().name("jshmem-pmi").start(session);
        try {
            return session.get(Deadline.ofLimit(limit).millisLeft(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new Fault(
                    Fault.FaultKind.TIMEOUT,
                    "Not all PEs joined within " + BootstrapSettings.formatDuration(limit) + ". "
                            + BootstrapSettings.JOIN_ADVICE,
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Fault(Fault.FaultKind.INTERRUPTED, "Interrupted while joining the job.", e);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            if (cause instanceof Fault fault) {
                throw fault;
            }
            String variable = variables.containsKey(FD) ? FD : PORT;
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot join through the starter's PMI server (" + variable + "=" + variables.get(variable) + "): "
                            + cause.getMessage() + ". Let the starter run java itself, once per task; or set"
                            + " bootstrap=rendezvous, or bootstrap=threads if this JVM is a job of its own.",
                    cause);
        }
    }

    private static HubAdmission overDescriptor(Settings settings, Map<String, String> variables) throws IOException {
        RankAndSize rankAndSize = RankAndSize.read(variables, "PMI_RANK", "PMI_SIZE");
        if (rankAndSize.size() == 1) {
            // PMI serves one session only; leave it to whatever else this task runs.
            return HubAdmission.forOnlyPe(settings);
        }
        // Never closed: some starters take that for the end of the process.
        FileDescriptor socket = InheritedDescriptor.socket(Integer.parseInt(variables.getOrDefault(FD, "")));
        return joinThroughPmi(
                settings,
                variables,
                rankAndSize,
                new PmiClient(new FileInputStream(socket), new FileOutputStream(socket)));
    }

    private static HubAdmission overPort(Settings settings, Map<String, String> variables) throws IOException {
        HostAndPort server = HostAndPort.parse(variables.getOrDefault(PORT, ""));
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(
                    new InetSocketAddress(server.host(), server.port()),
                    Deadline.ofLimit(settings.get(NetworkSettings.CONNECT_TIMEOUT))
                            .millisLeft());
            socket.setTcpNoDelay(true);
            PmiClient client = new PmiClient(socket.getInputStream(), socket.getOutputStream());
            int id = Integer.parseInt(variables.getOrDefault("PMI_ID", ""));
            return joinThroughPmi(settings, variables, client.introduce(Integer.toString(id)), client);
        }
    }

    private static HubAdmission joinThroughPmi(
            Settings settings, Map<String, String> variables, RankAndSize rankAndSize, PmiClient client)
            throws IOException {
        if (rankAndSize.rank() != 0) {
            String word = client.broadcast(rankAndSize.rank(), "");
            if (word.equals(NO_HUB)) {
                throw new Fault(
                        Fault.FaultKind.PEER_FAILED, "PE 0 cannot listen for the other PEs; its message says why.");
            }
            HubContact contact = HubContact.decode(word);
            return HubAdmission.toOthersHub(
                    HubClient.open(settings, rankAndSize.rank(), rankAndSize.size(), contact, "PE 0"));
        }
        HubListener listener;
        try {
            listener =
                    HubListener.on(JobNetwork.of(settings, OutsideStarter.saysOneHost(variables, rankAndSize.size())));
        } catch (Fault fault) {
            // Slurm would leave the others waiting.
            var _ = client.broadcast(0, NO_HUB);
            throw fault;
        }
        try {
            var _ = client.broadcast(0, listener.contact().encode());
        } catch (IOException e) {
            Quietly.close(listener.channel());
            throw e;
        }
        return HubAdmission.startingHub(settings, rankAndSize.size(), listener);
    }
}
