package org.jshmem.launcher.report;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.monitoring.MonitoringSettings;
import org.jshmem.report.RecordedRun;
import org.jshmem.report.Report;
import org.jshmem.report.RunFiles;

/** One {@code jshmem run --profile DIR}: what the job needs beforehand, and the report afterwards. */
public final class Profiling {
    private static final String NAME = RecordedRun.USUAL_NAME;

    /** Where the folder's last run goes, so that none of its files can be taken for this run's. */
    private static final String EARLIER = "earlier";

    private final Path folder;

    /** Creates or clears the folder, or throws a Fault if nothing could be written there. */
    public Profiling(Path folder) {
        Report.prepare(folder);
        Report.moveRun(NAME, folder, folder.resolve(EARLIER));
        this.folder = folder;
    }

    /** The settings to add to the user's. Unless asked, the trace leaves out single operations, which it would slow. */
    public static Map<String, String> settingsBeside(Settings given) {
        if (given.isSet(MonitoringSettings.FILENAME)) {
            throw Fault.badInput("--profile names the files itself, so it does not go with monitoring_filename (from "
                    + given.origin(MonitoringSettings.FILENAME) + "). Leave one of them out.");
        }
        Map<String, String> added = new LinkedHashMap<>();
        added.put(MonitoringSettings.ENABLE.name(), "1");
        if (!given.isSet(MonitoringSettings.TRACE)) {
            added.put(MonitoringSettings.TRACE.name(), "1");
            if (!given.isSet(MonitoringSettings.TRACE_OPERATIONS)) {
                added.put(MonitoringSettings.TRACE_OPERATIONS.name(), "0");
            }
        }
        return added;
    }

    public OutputFolder output() {
        return new OutputFolder(folder, Map.of(MonitoringSettings.FILENAME.name(), NAME));
    }

    /** Reports on stderr, since stdout is the program's. Its failure does not change the job's status. */
    public void report() {
        RunFiles files = RunFiles.named(folder, NAME);
        if (files.files().isEmpty()) {
            Log.warn("No PE wrote a profile or a trace into " + folder + ", so there is no report.");
            return;
        }
        try {
            RecordedRun run = RecordedRun.read(files);
            System.err.println();
            ReportCommand.show(Report.write(run, EnumSet.allOf(Report.ReportFormat.class), folder), System.err);
        } catch (Fault fault) {
            Log.warn("There is no report. " + fault.getMessage());
        }
    }
}
