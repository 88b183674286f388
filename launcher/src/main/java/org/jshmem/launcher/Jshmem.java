package org.jshmem.launcher;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.Secret;
import org.jshmem.launcher.node.Threads;
import org.jshmem.launcher.placement.TopoCommand;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.report.ReportCommand;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;
import org.jshmem.mca.Spelling;
import org.jshmem.mca.TextFile;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code jshmem} command. */
@Command(
        name = "jshmem",
        description = "Run and inspect OpenSHMEM programs on the JVM.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        footer = {"%nExample:", "  jshmem run -n 4 --sample stencil", "%n'jshmem COMMAND --help' explains a command."})
public final class Jshmem {
    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;
    private static final List<Map.Entry<String, Class<?>>> COMMANDS = List.of(
            Map.entry("run", RunCommand.class),
            Map.entry("samples", SamplesCommand.class),
            Map.entry("info", InfoCommand.class),
            Map.entry("topo", TopoCommand.class),
            Map.entry("report", ReportCommand.class),
            Map.entry("bench", BenchCommand.class),
            Map.entry("classpath", ClasspathCommand.class),
            Map.entry("prepare", PrepareCommand.class),
            Map.entry("helper", HelperCommand.class));

    private Jshmem() {}

    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("run")) {
            Threads.start("jshmem-preload", Jshmem::preload);
        }
        System.exit(execute(args));
    }

    /** Opens the jars and seeds the random numbers on another core, while this one parses the command line. */
    private static void preload() {
        var _ = Settings.of(Map.of());
        var _ = Secret.nonce();
    }

    static int execute(String... args) {
        List<String> words = List.of(args);
        if (words.isEmpty() || words.equals(List.of("help"))) {
            return execute("--help");
        }
        if (words.getFirst().equals("help")) {
            return execute(words.get(1), "--help");
        }
        CommandLine top = new CommandLine(new Jshmem());
        top.getCommandSpec().version("JSHMEM " + Installation.version());
        // Reading a command's annotations takes time, so a command that is named is the only one loaded.
        boolean named = COMMANDS.stream().anyMatch(entry -> entry.getKey().equals(args[0]));
        for (Map.Entry<String, Class<?>> entry : COMMANDS) {
            if (!named || entry.getKey().equals(args[0])) {
                top.addSubcommand(subcommand(entry.getValue()));
            }
        }
        return top.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setAllowOptionsAsOptionParameters(true)
                .setUsageHelpWidth(110)
                .setHelpFactory(BriefHelp::new)
                .setExecutionStrategy(parsed -> {
                    // Now that parsing is over, this only makes help show "-n N" for "-n=N".
                    top.setSeparator(" ");
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setParameterExceptionHandler(Jshmem::refuse)
                .setExecutionExceptionHandler(Jshmem::explain)
                .execute(args);
    }

    private static CommandLine subcommand(Class<?> type) {
        CommandLine command = new CommandLine(type);
        // The benchmarks answer --help themselves.
        if (type != BenchCommand.class && command.getCommandSpec().findOption("--help") == null) {
            command.getCommandSpec()
                    .addOption(OptionSpec.builder("-h", "--help")
                            .usageHelp(true)
                            .description("Show this help.")
                            .build());
        }
        return command;
    }

    private static int refuse(ParameterException problem, String[] args) {
        CommandLine command = problem.getCommandLine();
        String message = problem.getMessage();
        if (command.getParent() == null && problem instanceof UnmatchedArgumentException) {
            String word = TextFile.excerpt(args[0]);
            message = "There is no command '" + word + "'."
                    + (word.startsWith("-") || word.endsWith(".java")
                            ? " To start a program, write 'jshmem run " + word + " ...'."
                            : Spelling.suggest(word, command.getSubcommands().keySet()));
        } else if (problem.getCause() instanceof Fault fault) {
            message = fault.getMessage();
        }
        PrintWriter err = command.getErr();
        err.println("jshmem: " + message);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return BAD_INPUT;
    }

    private static int explain(Exception problem, CommandLine command, ParseResult parsed) throws Exception {
        if (!(problem instanceof Fault fault)) {
            throw problem;
        }
        command.getErr().println("jshmem: " + fault.getMessage());
        return fault.kind() == Fault.Kind.BAD_INPUT ? BAD_INPUT : FAILED;
    }
}
