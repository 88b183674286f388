package org.jshmem.bootstrap.rendezvous;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.DIR;
import static org.jshmem.bootstrap.rendezvous.RendezvousSettings.JOB;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Map;
import org.jshmem.bootstrap.hub.HubAdmission;
import org.jshmem.bootstrap.hub.HubContact;
import org.jshmem.bootstrap.hub.HubDialer;
import org.jshmem.bootstrap.hub.HubListener;
import org.jshmem.bootstrap.hub.HubSocket;
import org.jshmem.bootstrap.job.OutsideStarter;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobNetwork;
import org.jspecify.annotations.Nullable;

/** PE 0 leaves its hub's address and a fresh secret in a file that only its user can read, until all have joined. */
final class RendezvousFolder implements RendezvousPoint {
    private static final int MAX_NAME = 128;

    private final Settings settings;
    private final Path folder;
    private final Path file;
    private final int size;
    private final boolean oneHost;
    private @Nullable UserPrincipal user;

    RendezvousFolder(Settings settings, Map<String, String> variables, int size) {
        this.settings = settings;
        this.size = size;
        oneHost = OutsideStarter.saysOneHost(variables, size);
        String home = variables.getOrDefault("HOME", System.getProperty("user.home", "."));
        folder = (settings.get(DIR).isEmpty() ? Path.of(home, ".jshmem", "rendezvous") : Path.of(settings.get(DIR)))
                .toAbsolutePath();
        OutsideStarter starter = OutsideStarter.of(variables);
        String job = settings.get(JOB).isEmpty() && starter != null ? starter.jobName(variables) : settings.get(JOB);
        if (job.length() > MAX_NAME) {
            throw Fault.badInput("Give " + JOB.name() + " a name of at most " + MAX_NAME + " characters.");
        }
        file = folder.resolve("jshmem-" + (job.isEmpty() ? "job" : job.replaceAll("[^\\w.@-]", "_")) + ".contact");
    }

    @Override
    public HubAdmission host() {
        refuseIfInUse();
        HubListener listener = HubListener.on(JobNetwork.of(settings, oneHost));
        try {
            // A temporary file is private from its first moment, and the move shows it whole.
            Path draft = draft();
            Files.writeString(draft, listener.contact().encode() + "\n");
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Quietly.close(listener.channel());
            throw unwritable(e);
        }
        HubAdmission admission = HubAdmission.startingHub(settings, size, listener);
        if (admission.hub() != null) {
            admission.hub().afterJoining(() -> Quietly.delete(file));
        }
        return admission;
    }

    @Override
    public HubContact find() throws IOException {
        UserPrincipal self = user();
        // Listing the folder also makes NFS forget that the file was missing a moment ago.
        try (DirectoryStream<Path> match = Files.newDirectoryStream(folder, file::equals)) {
            if (!match.iterator().hasNext()) {
                throw new IOException("there is no " + file);
            }
        }
        // In a folder that others can write to, their file would lead this PE into their job.
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                || !Files.getOwner(file, LinkOption.NOFOLLOW_LINKS).equals(self)) {
            throw new IOException(file + " is not a plain file of " + self.getName());
        }
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            return HubContact.decode(new String(in.readNBytes(HubContact.MAX_CHARS + 1), ISO_8859_1));
        } catch (IllegalArgumentException e) {
            throw new IOException(file + " is damaged", e);
        }
    }

    @Override
    public String advice() {
        return "All hosts must share that folder: choose one with " + DIR.name() + ", or use "
                + RendezvousSettings.ADDRESS.name() + ".";
    }

    /** A file that a killed job left is replaced; a live job's is not. */
    private void refuseIfInUse() {
        try {
            HubSocket other = new HubDialer(settings, Deadline.after(Duration.ZERO)).tryEach(find());
            if (other != null) {
                Quietly.close(other);
                throw Fault.badInput("Another job is meeting at " + file + ". Give each its own " + JOB.name() + ".");
            }
        } catch (IOException _) {
            // No usable file, as is usual.
        }
    }

    /** The owner that this folder gives to this process's files, which need not have a name. */
    private UserPrincipal user() {
        if (user == null) {
            try {
                Path probe = draft();
                user = Files.getOwner(probe);
                Files.delete(probe);
            } catch (IOException e) {
                throw unwritable(e);
            }
        }
        return user;
    }

    private Path draft() throws IOException {
        return Files.createTempFile(Files.createDirectories(folder), ".jshmem-", ".tmp");
    }

    private Fault unwritable(IOException e) {
        return new Fault(
                Fault.FaultKind.SYSTEM,
                "Cannot write in " + folder + " to meet the other PEs (" + e + "). " + advice(),
                e);
    }
}
