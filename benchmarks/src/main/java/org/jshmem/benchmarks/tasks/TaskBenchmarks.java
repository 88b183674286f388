package org.jshmem.benchmarks.tasks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jshmem.Shmem;
import org.jshmem.benchmarks.Bench;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures farms of tasks and the global sort, each against its ideal or its peer in the same run. */
@Command(
        name = "tasks",
        description = "Measure farms of tasks, and the global sort.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench tasks -Dspml=tcp tiny uneven"})
public final class TaskBenchmarks implements Runnable {
    private enum TaskMeasurement {
        TINY,
        UNEVEN,
        JOURNAL,
        SORT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "NAME", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    private List<TaskMeasurement> chosen = new ArrayList<>();

    @Option(names = "--scale", paramLabel = "N", description = "Divide the work by this.")
    private int scale = 1;

    @Option(names = "--journal", paramLabel = "FOLDER", description = "Where the journal goes: ${DEFAULT-VALUE}.")
    private Path journal = Path.of("bench-journal");

    /** For picocli. */
    public TaskBenchmarks() {}

    @Override
    public void run() {
        Shmem.run(shmem -> {
            if (scale < 1 || scale > 1000) {
                Bench.refuse(shmem, "--scale must be from 1 to 1000.");
            }
            FarmTimes farms = new FarmTimes(shmem.world(), scale);
            for (TaskMeasurement measurement : chosen.isEmpty() ? List.of(TaskMeasurement.values()) : chosen) {
                List<String> lines =
                        switch (measurement) {
                            case TINY -> farms.tiny();
                            case UNEVEN -> farms.uneven();
                            case JOURNAL -> farms.journal(journal);
                            case SORT -> new SortTimes(shmem.world(), 10_000_000 / scale).compare();
                        };
                if (shmem.myPe() == 0) {
                    lines.forEach(line -> IO.println(measurement + ": " + line));
                }
            }
        });
    }
}
