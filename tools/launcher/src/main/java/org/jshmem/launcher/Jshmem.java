package org.jshmem.launcher;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.launcher.node.BackgroundThreads;
import org.jshmem.launcher.node.JvmOptions;
import org.jshmem.launcher.node.StandardStreams;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.launcher.placement.TopoCommand;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.report.ReportCommand;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;
import org.jshmem.net.JobSecret;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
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
    private static final char UNDECODABLE = 0xFFFD;
    private static final List<Map.Entry<String, Class<?>>> COMMANDS = List.of(
            Map.entry("run", RunCommand.class),
            Map.entry("samples", SamplesCommand.class),
            Map.entry("info", InfoCommand.class),
            Map.entry("topo", TopoCommand.class),
            Map.entry("report", ReportCommand.class),
            Map.entry("bench", BenchCommand.class),
            Map.entry("classpath", ClasspathCommand.class),
            Map.entry("jvm-options", JvmOptionsCommand.class),
            Map.entry("prepare", PrepareCommand.class),
            Map.entry("helper", HelperCommand.class));

    private Jshmem() {}

    public static void main(String[] args) {
        System.setOut(new PrintStream(StandardStreams.OUT, true, System.out.charset()));
        System.setErr(new PrintStream(StandardStreams.ERR, true, System.err.charset()));
        JvmOptions.of(UserEnvironment.get(), List.of()).setLauncherProperties();
        if (args.length > 0 && args[0].equals("run")) {
            BackgroundThreads.start("jshmem-preload", Jshmem::preload);
        }
        try {
            System.exit(execute(args));
        } catch (OutOfMemoryError e) {
            System.err.println("jshmem: the launcher ran out of memory or threads (" + e.getMessage()
                    + "). Raise 'ulimit -u', 'ulimit -v' or 'ulimit -d', or start fewer PEs here.");
            Runtime.getRuntime().halt(FAILED);
        }
    }

    /** Opens the jars and seeds the random numbers on another core, while this one parses the command line. */
    private static void preload() {
        var _ = Settings.of(Map.of());
        var _ = JobSecret.nonce();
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
        return withParsingRules(top)
                .setUsageHelpWidth(110)
                .setHelpFactory(BriefHelp::new)
                .setExecutionStrategy(parsed -> {
                    refuseAccidentalHelp(parsed);
                    // Now that parsing is over, this only makes help show "-n N" for "-n=N".
                    top.setSeparator(" ");
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setParameterExceptionHandler(Jshmem::refuse)
                .setExecutionExceptionHandler(Jshmem::explain)
                .execute(args);
    }

    static CommandLine withParsingRules(CommandLine command) {
        return command.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setAllowOptionsAsOptionParameters(true)
                // picocli's own converter drops the exception that unusableFileName() explains.
                .registerConverter(Path.class, Path::of);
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

    /** To picocli, a misspelt -host is -h and more letters. A script would get the help, and status 0. */
    private static void refuseAccidentalHelp(ParseResult top) {
        ParseResult parsed = top.subcommand();
        List<String> words = top.originalArgs();
        if (parsed != null && parsed.isUsageHelpRequested() && !words.contains("-h") && !words.contains("--help")) {
            CommandSpec spec = parsed.commandSpec();
            for (String word : words) {
                if (word.startsWith("-h") && !spec.optionsMap().containsKey(word)) {
                    throw new ParameterException(spec.commandLine(), noSuchOption(word, spec));
                }
            }
        }
    }

    static String noSuchOption(String word, CommandSpec command) {
        return "There is no option '" + TextFile.excerpt(word) + "'."
                + Spelling.suggest(word, command.optionsMap().keySet());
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
        } else if (problem.getCause() instanceof InvalidPathException path) {
            message = unusableFileName(path).getMessage();
        } else if (problem.getArgSpec() instanceof OptionSpec option) {
            // picocli calls an option by its longest name, which the user may never have seen.
            for (String name : option.names()) {
                if (List.of(args).contains(name)) {
                    message = String.valueOf(message).replace("'" + option.longestName() + "'", "'" + name + "'");
                }
            }
        }
        PrintWriter err = command.getErr();
        err.println("jshmem: " + message);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return BAD_INPUT;
    }

    private static int explain(Exception problem, CommandLine command, ParseResult parsed) throws Exception {
        Fault fault =
                switch (problem) {
                    case Fault own -> own;
                    case InvalidPathException path -> unusableFileName(path);
                    default -> throw problem;
                };
        command.getErr().println("jshmem: " + fault.getMessage());
        if ((fault.getMessage() + System.getProperty("user.dir")).indexOf(UNDECODABLE) >= 0) {
            command.getErr()
                    .println("A file or folder name has bytes that are no text in this locale ("
                            + System.getProperty("native.encoding")
                            + "). Rename it, or set LC_ALL to the locale that it was named in.");
        }
        return fault.kind() == Fault.FaultKind.BAD_INPUT ? BAD_INPUT : FAILED;
    }

    /** In the plain locale of many containers, a JVM can name only files whose names are ASCII. */
    private static Fault unusableFileName(InvalidPathException path) {
        return Fault.badInput("Cannot use the file name '" + TextFile.excerpt(path.getInput())
                + "' in this locale. Set LC_ALL=C.UTF-8, or rename the file.");
    }
}
