package org.jshmem.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Log;
import org.jshmem.mca.Settings;
import org.jshmem.monitoring.MonitoringSettings.Output;
import org.jshmem.monitoring.profile.FileKind;
import org.jshmem.monitoring.profile.OpenMpiFormat;
import org.jshmem.monitoring.profile.Origin;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileWriter;
import org.jshmem.monitoring.profile.WholeFile;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jshmem.spml.Member;
import org.jshmem.topology.Site;
import org.jspecify.annotations.Nullable;

/**
 * Where one PE's results go.
 *
 * @param name the path that all its files start with, if it writes any
 */
record Outputs(
        Member me,
        List<String> transports,
        Origin origin,
        @Nullable Path name,
        @Nullable TraceWriter trace) {
    private static final String DEFAULT_NAME = "jshmem";

    /** Starts the trace, and refuses a path that could not be written at the end. */
    static Outputs open(Member me, List<String> transports) {
        Settings settings = me.settings();
        if (settings.get(MonitoringSettings.TRACE)) {
            TraceWriter.loadLibrary(me.rank() == 0);
        }
        long job = jobOf(me);
        Instant start = Instant.now();
        long zero = System.nanoTime();
        Origin origin = new Origin(job, me.rank(), me.size(), ChronoUnit.MICROS.between(Instant.EPOCH, start));
        Path name = nameFrom(settings);
        TraceWriter trace = null;
        if (name != null) {
            probe(me, FileKind.OPEN_MPI.of(name, me.rank()));
            probe(me, FileKind.PROFILE.of(name, me.rank()));
            if (settings.get(MonitoringSettings.TRACE)) {
                trace = startTrace(me, FileKind.TRACE.of(name, me.rank()), origin, zero);
            }
        }
        return new Outputs(me, transports, origin, name, trace);
    }

    /** Writes the results. A failure is only a warning, since the program's own work is done. */
    void close(List<Phase> phases, boolean finished) {
        List<String> hosts = me.sites().stream().map(Site::hostName).toList();
        Profile profile = new Profile(origin, hosts, transports, finished, phases);
        String text = OpenMpiFormat.format(profile);
        switch (me.settings().get(MonitoringSettings.OUTPUT)) {
            case STDOUT -> System.out.print(text);
            case STDERR -> System.err.print(text);
            case NONE, FILE -> {}
        }
        if (name != null) {
            write(FileKind.OPEN_MPI.of(name, me.rank()), text);
            write(
                    FileKind.PROFILE.of(name, me.rank()),
                    ProfileWriter.format(profile, text.lines().count()));
        }
        if (trace != null) {
            try {
                trace.close();
            } catch (IOException e) {
                Log.warn(me.name(me.rank()) + " cannot close its trace: " + WholeFile.reason(e) + ".");
            }
        }
    }

    /** All PEs know the secret, so they agree on this with no exchange. It does not reveal the secret. */
    private static long jobOf(Member me) {
        return ByteBuffer.wrap(me.job().secret().prove("name of the monitored job".getBytes(UTF_8)))
                .getLong();
    }

    private static @Nullable Path nameFrom(Settings settings) {
        String given = settings.get(MonitoringSettings.FILENAME);
        if (!given.isEmpty()) {
            return Path.of(given);
        }
        boolean wanted =
                settings.get(MonitoringSettings.TRACE) || settings.get(MonitoringSettings.OUTPUT) == Output.FILE;
        return wanted ? Path.of(DEFAULT_NAME) : null;
    }

    private static void probe(Member me, Path file) {
        try {
            WholeFile.probe(file);
        } catch (IOException e) {
            throw unwritable(me, file, e);
        }
    }

    private static TraceWriter startTrace(Member me, Path file, Origin origin, long zero) {
        probe(me, file);
        try {
            long maxBytes = me.settings().get(MonitoringSettings.TRACE_SIZE);
            return TraceWriter.create(file, maxBytes, origin, me.site().hostName(), zero);
        } catch (IOException e) {
            throw unwritable(me, file, e);
        }
    }

    private static Fault unwritable(Member me, Path file, IOException cause) {
        return new Fault(
                Fault.Kind.BAD_INPUT,
                me.name(me.rank()) + " cannot write " + file.toAbsolutePath() + ": " + WholeFile.reason(cause)
                        + ". Point monitoring_filename into a folder that exists and is writable on every host.",
                cause);
    }

    private void write(Path file, String text) {
        try {
            WholeFile.write(file, out -> out.write(text));
        } catch (IOException e) {
            Log.warn(me.name(me.rank()) + " cannot write " + file + ": " + WholeFile.reason(e) + ".");
        }
    }
}
