package org.jshmem.benchmarks;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jshmem.Shmem;
import org.jshmem.benchmarks.summary.ComparisonSummary;
import org.jshmem.benchmarks.sweep.CollectiveSweep;
import org.jshmem.benchmarks.tasks.TaskBenchmarks;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/**
 * The command that every PE of {@code jshmem bench} runs. By itself it measures the workloads of yardstick.c. Any other
 * measurement is a subcommand.
 */
@Command(
        name = "jshmem bench",
        description = "Measure puts, gets, atomics and collectives, on 2 PEs unless -n says otherwise.",
        subcommands = {
            ProgramsCommand.class,
            SimulationsCommand.class,
            SolversCommand.class,
            TaskBenchmarks.class,
            SizeSweep.class,
            NetworkCommand.class,
            CollectiveSweep.class,
            ComparisonSummary.class
        },
        sortOptions = false,
        footer = {
            "%nIt also takes the options of 'jshmem run', such as -n, -D and --host.",
            "%nExample:",
            "  jshmem bench -Dspml=tcp put8 get8 --format tsv",
            "  jshmem bench -n 3 -Dspml_shm_group_size=2 --mixed"
        })
public final class Bench implements Runnable {
    private static final int BAD_INPUT = 2;

    @Parameters(paramLabel = "WORKLOAD", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    private List<Workload> workloads = new ArrayList<>();

    @Mixin
    private MeasurementOptions method = new MeasurementOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Bench() {}

    public static void main(String[] args) {
        CommandLine command = new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        try {
            ParseResult parsed = command.parseArgs(args);
            CommandLine chosen = parsed.asCommandLineList().getLast();
            if (parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested)) {
                Shmem.run(shmem -> IO.print(shmem.myPe() == 0 ? chosen.getUsageMessage() : ""));
            } else if (parsed.hasSubcommand() && !parsed.matchedArgs().isEmpty()) {
                throw new ParameterException(
                        chosen, "Write '" + chosen.getCommandName() + "' first, and then its options.");
            } else {
                chosen.<Runnable>getCommand().run();
            }
        } catch (ParameterException e) {
            String name = e.getCommandLine().getCommandSpec().qualifiedName();
            Shmem.run(shmem -> refuse(shmem, e.getMessage() + "\n'" + name + " --help' lists the choices."));
        }
    }

    @Override
    public void run() {
        Set<Workload> chosen = workloads.isEmpty() ? EnumSet.allOf(Workload.class) : EnumSet.copyOf(workloads);
        method.run(meter -> {
            Yardstick yardstick = new Yardstick(meter.shmem(), meter.peer());
            for (Workload workload : chosen) {
                long count = workload.count(workload.needsAllPes() ? meter.jobScale() : meter.peerScale());
                meter.report(workload.toString(), workload.bytes(), meter.measure(count, yardstick.loop(workload)));
            }
            yardstick.checkUpdates();
        });
    }

    /** Ends the job for bad input, which PE 0 alone reports. Collective. */
    public static void refuse(Shmem shmem, String message) {
        if (shmem.myPe() == 0) {
            System.err.println("jshmem bench: " + message);
            shmem.globalExit(BAD_INPUT);
        }
        shmem.barrierAll();
    }
}
