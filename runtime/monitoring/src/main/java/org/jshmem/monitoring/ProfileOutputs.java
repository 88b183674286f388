package org.jshmem.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.monitoring.MonitoringSettings.OutputMode;
import org.jshmem.monitoring.profile.AtomicFileWriter;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.FileKind;
import org.jshmem.monitoring.profile.FileOrigin;
import org.jshmem.monitoring.profile.OpenMpiFormat;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileWriter;
import org.jshmem.monitoring.profile.RunConditions;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.topology.PeSite;
import org.jshmem.topology.SystemFiles;
import org.jspecify.annotations.Nullable;

/**
 * Where one PE's results go.
 *
 * @param name the path that all its files start with, if it writes any
 */
record ProfileOutputs(
        PeEnvironment me,
        List<String> transports,
        FileOrigin origin,
        @Nullable Path name,
        @Nullable TraceWriter trace) {
    private static final String DEFAULT_NAME = "jshmem";

    /** Starts the trace, and refuses a path that could not be written at the end. */
    static ProfileOutputs open(PeEnvironment me, List<String> transports) {
        Settings settings = me.settings();
        if (settings.get(MonitoringSettings.TRACE)) {
            TraceWriter.loadLibrary(me.rank() == 0);
        }
        long job = jobOf(me);
        Instant start = Instant.now();
        long zero = System.nanoTime();
        FileOrigin origin = new FileOrigin(job, me.rank(), me.size(), ChronoUnit.MICROS.between(Instant.EPOCH, start));
        Path name = nameFrom(settings);
        TraceWriter trace = null;
        if (name != null) {
            requireWritable(me, FileKind.OPEN_MPI.of(name, me.rank()));
            requireWritable(me, FileKind.PROFILE.of(name, me.rank()));
            if (settings.get(MonitoringSettings.TRACE)) {
                trace = startTrace(me, FileKind.TRACE.of(name, me.rank()), origin, zero);
            }
        }
        return new ProfileOutputs(me, transports, origin, name, trace);
    }

    /** Writes the results. A failure is only a warning, since the program's own work is done. */
    void close(List<PhaseProfile> phases, boolean finished, @Nullable EarlyEnd earlyEnd) {
        List<String> hosts = me.sites().stream().map(PeSite::hostName).toList();
        RunConditions conditions =
                new RunConditions(true, me.waiter().crowded(), RdmaDevices.firstActive(SystemFiles.LIVE));
        Profile profile = new Profile(origin, hosts, transports, conditions, finished, earlyEnd, phases);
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
                Log.warn(me.name(me.rank()) + " cannot close its trace: " + AtomicFileWriter.reason(e) + ".");
            }
        }
    }

    /** All PEs know the secret, so they agree on this with no exchange. It does not reveal the secret. */
    private static long jobOf(PeEnvironment me) {
        return ByteBuffer.wrap(me.job().secret().prove("name of the monitored job".getBytes(UTF_8)))
                .getLong();
    }

    private static @Nullable Path nameFrom(Settings settings) {
        String given = settings.get(MonitoringSettings.FILENAME);
        if (!given.isEmpty()) {
            return Path.of(given);
        }
        boolean wanted =
                settings.get(MonitoringSettings.TRACE) || settings.get(MonitoringSettings.OUTPUT) == OutputMode.FILE;
        return wanted ? Path.of(DEFAULT_NAME) : null;
    }

    private static void requireWritable(PeEnvironment me, Path file) {
        try {
            AtomicFileWriter.requireWritable(file);
        } catch (IOException e) {
            throw unwritable(me, file, e);
        }
    }

    private static TraceWriter startTrace(PeEnvironment me, Path file, FileOrigin origin, long zero) {
        requireWritable(me, file);
        try {
            long maxBytes = me.settings().get(MonitoringSettings.TRACE_SIZE);
            return TraceWriter.create(file, maxBytes, origin, me.site().hostName(), zero);
        } catch (IOException e) {
            throw unwritable(me, file, e);
        }
    }

    private static Fault unwritable(PeEnvironment me, Path file, IOException cause) {
        return new Fault(
                Fault.FaultKind.BAD_INPUT,
                me.name(me.rank()) + " cannot write " + file.toAbsolutePath() + ": " + AtomicFileWriter.reason(cause)
                        + ". Point monitoring_filename into a folder that exists and is writable on every host.",
                cause);
    }

    private void write(Path file, String text) {
        try {
            AtomicFileWriter.write(file, out -> out.write(text));
        } catch (IOException e) {
            Log.warn(me.name(me.rank()) + " cannot write " + file + ": " + AtomicFileWriter.reason(e) + ".");
        }
    }
}
