package org.jshmem.bootstrap.rendezvous;

import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.ADDRESS;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.SECRET_FILE;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.SECRET_VARIABLE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.hub.HubAdmission;
import org.jshmem.bootstrap.hub.HubClient;
import org.jshmem.bootstrap.hub.HubContact;
import org.jshmem.bootstrap.hub.HubListener;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.net.HostAndPort;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.JobSecret;

/** PE 0 listens where the user said, and the user gives every PE the same secret. */
final class RendezvousAddress implements RendezvousPoint {
    private static final int MIN_SECRET_CHARS = 16;
    private static final int MAX_SECRET_BYTES = 4096;

    private final Settings settings;
    private final HostAndPort endpoint;
    private final JobSecret secret;
    private final int size;

    RendezvousAddress(Settings settings, Map<String, String> variables, int size) {
        this.settings = settings;
        this.size = size;
        endpoint = settings.get(ADDRESS).orElseThrow();
        String file = settings.get(SECRET_FILE);
        String phrase = file.isEmpty()
                ? variables.getOrDefault(SECRET_VARIABLE, "")
                : TextFile.read(Path.of(file), "secret file", MAX_SECRET_BYTES).text();
        if (phrase.strip().length() < MIN_SECRET_CHARS) {
            throw Fault.badInput("Meeting at " + endpoint + " needs a secret of at least " + MIN_SECRET_CHARS
                    + " characters, or anyone who reaches that port could join the job. Give all PEs the same one in"
                    + " the variable " + SECRET_VARIABLE + " or in the file that " + SECRET_FILE.name()
                    + " names; 'openssl rand -hex 32' makes one.");
        }
        secret = JobSecret.fromPhrase(phrase.strip());
    }

    @Override
    public HubAdmission host() {
        try {
            ServerSocketChannel channel = JobNetwork.bind(
                    endpoint.isLoopback() ? InetAddress.getByName(endpoint.host()) : null, endpoint.port());
            return HubAdmission.startingHub(
                    settings, size, new HubListener(channel, new HubContact(List.of(), endpoint.port(), secret)));
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    HubClient.name(0) + " cannot listen at " + endpoint + ": " + e.getMessage() + ". Give "
                            + ADDRESS.name() + " a free port.",
                    e);
        }
    }

    @Override
    public HubContact find() throws IOException {
        try {
            return new HubContact(List.of(InetAddress.getAllByName(endpoint.host())), endpoint.port(), secret);
        } catch (UnknownHostException e) {
            // In Kubernetes the name appears only once PE 0 runs.
            throw new IOException("the name " + endpoint.host() + " is unknown", e);
        }
    }

    @Override
    public String advice() {
        return ADDRESS.name() + " must name PE 0's host, and all PEs must have the same secret.";
    }
}
