package org.jshmem.monitoring;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.monitoring.trace.TraceWriter;

/** The settings of this module. */
public final class MonitoringSettings implements SettingGroup {
    /** Where Open MPI's text goes at the end, in the order of its numbers. */
    enum OutputMode {
        NONE,
        STDOUT,
        STDERR,
        FILE
    }

    /** When collectives and long waits are offered to Flight Recorder. */
    enum JfrMode {
        AUTO,
        ALWAYS,
        NEVER
    }

    public static final Setting<Boolean> ENABLE = Setting.flag(
                    "monitoring_enable",
                    false,
                    "Count traffic and time waits. Unless it is set, asking for a profile or a trace turns it on.")
            .sameOnAllPes();
    public static final Setting<String> FILENAME = Setting.of(
            "monitoring_filename",
            "",
            MonitoringSettings::fileName,
            "At the end each PE writes NAME.<rank>.prof, in Open MPI's format, and NAME.<rank>.jprof, for"
                    + " 'jshmem report'. The folder must exist.");
    static final Setting<OutputMode> OUTPUT = Setting.choice(
            "monitoring_enable_output",
            OutputMode.NONE,
            "Where each PE's profile in Open MPI's format goes at the end: none (0), stdout (1), stderr (2), or file"
                    + " (3), which writes the files even with no monitoring_filename.");
    public static final Setting<Boolean> TRACE = Setting.flag(
            "monitoring_trace",
            false,
            "Log timestamped events to NAME.<rank>.trace. NAME is monitoring_filename, or else 'jshmem'.");
    public static final Setting<Boolean> TRACE_OPERATIONS = Setting.flag(
            "monitoring_trace_operations",
            true,
            "Trace every put, get and atomic, as well as collectives, waits and phases.");
    static final Setting<Long> TRACE_SIZE = Setting.size(
            "monitoring_trace_size",
            "8m",
            TraceWriter.MIN_BYTES,
            TraceWriter.MAX_BYTES,
            "The most bytes of one PE's trace, at 48 an event. A full trace keeps the latest events.");
    static final Setting<JfrMode> JFR = Setting.choice(
            "monitoring_jfr",
            JfrMode.AUTO,
            "Flight Recorder events for collectives and long waits: auto (once Flight Recorder has started),"
                    + " always or never.");

    public MonitoringSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(ENABLE, FILENAME, OUTPUT, TRACE, TRACE_OPERATIONS, TRACE_SIZE, JFR);
    }

    private static String fileName(String text) {
        if (!text.isEmpty()
                && (text.endsWith("/")
                        || Path.of(text).endsWith(".")
                        || Path.of(text).endsWith(".."))) {
            throw new IllegalArgumentException("expected the start of a file name, such as out/run, not a folder");
        }
        return text;
    }
}
