package org.jshmem.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Stack;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Rewrites the options of Open MPI's mpirun and Hydra's mpiexec as those of {@code run}, before they are parsed. */
final class ForeignOptions implements IParameterPreprocessor {
    /** Hydra never refuses a job for want of slots. */
    private static final String AS_HYDRA = "--oversubscribe";

    @Override
    public boolean preprocess(Stack<String> args, CommandSpec spec, @Nullable ArgSpec arg, Map<String, Object> info) {
        List<String> words = new ArrayList<>();
        try {
            while (!args.isEmpty()
                    && args.peek().startsWith("-")
                    && !List.of("-jar", "--").contains(args.peek())) {
                if (!moveOption(args, words, spec)) {
                    break;
                }
            }
        } catch (Fault fault) {
            throw new ParameterException(spec.commandLine(), fault.getMessage(), fault);
        }
        args.addAll(words.reversed());
        return false;
    }

    /** Moves one option and its values. Returns false at a word that is nobody's option, and so the program's. */
    private static boolean moveOption(Stack<String> args, List<String> words, CommandSpec spec) {
        String word = args.pop();
        String[] parts = word.split("=", 2);
        List<String> attached = new ArrayList<>(List.of(parts).subList(1, parts.length));
        OptionSpec own = spec.optionsMap().get(parts[0]);
        if (own != null) {
            words.add(word);
            for (int i = attached.size(); i < own.arity().min() && !args.isEmpty(); i++) {
                words.add(args.pop());
            }
            return true;
        }
        List<String> ours = translate(parts[0], () -> {
            if (attached.isEmpty() && args.isEmpty()) {
                throw Fault.badInput("The option " + parts[0] + " lacks a value.");
            }
            return attached.isEmpty() ? args.pop() : attached.removeFirst();
        });
        words.addAll(ours == null ? List.of(word) : ours);
        return ours != null || word.matches("-([DJ].+|[nN]\\d+|x[A-Z_].*)");
    }

    /** Our words for an option, which may have one dash or two; null when it is not known. */
    private static @Nullable List<String> translate(String option, Supplier<String> value) {
        String name = option.substring(option.startsWith("--") ? 2 : 1);
        return switch (name) {
            case "c", "n" -> List.of("-n", value.get());
            case "ppn", "perhost" -> List.of("--npernode", value.get(), AS_HYDRA);
            case "hosts", "hostlist" -> List.of("--host", value.get(), AS_HYDRA);
            case "f" -> List.of("--hostfile", value.get(), AS_HYDRA);
            case "default-hostfile" -> List.of("--hostfile", value.get());
            case "pernode" -> List.of("--npernode", "1");
            case "ppr" -> List.of("--map-by", "ppr:" + value.get());
            case "bynode", "byslot", "bycore", "bysocket" -> List.of("--map-by", name.substring("by".length()));
            case "bind-to-core", "bind-to-socket", "bind-to-none" ->
                List.of("--bind-to", name.substring("bind-to-".length()));
            case "skip-launch-node" -> List.of("--nolocal");
            case "do-not-launch" -> List.of("--dry-run");
            case "display-allocation", "display-devel-map", "display-devel-allocation" -> List.of("--display-map");
            case "l", "prepend-rank" -> List.of("--tag-output");
            case "display", "output", "runtime-options" -> directives(option, name, value.get());
            case "gmca", "omca", "gomca", "prtemca", "pmixmca", "gpmixmca" ->
                List.of("--mca", value.get(), value.get());
            case "genv", "env" -> {
                String first = value.get();
                yield List.of("-x", first.contains("=") ? first : first + "=" + value.get());
            }
            case "genvlist", "envlist" ->
                Stream.of(value.get().split(","))
                        .flatMap(each -> Stream.of("-x", each))
                        .toList();
            case "iface" -> List.of("--mca", "spml_tcp_if_include", value.get());
            case "launcher-exec", "bootstrap-exec" -> List.of("--mca", "plm_rsh_agent", value.get());
            case "launcher", "bootstrap" ->
                switch (value.get()) {
                    case "ssh" -> List.of("--mca", "plm", "rsh");
                    case "rsh" -> List.of("--mca", "plm_rsh_agent", "rsh");
                    case "slurm" -> List.of("--mca", "plm", "slurm");
                    case "sge", "lsf", "fork" -> List.of();
                    default ->
                        throw unsupportedOption(
                                option, "Name a command that works like ssh with -Dplm_rsh_agent=COMMAND.");
                };
            case "wd", "wdir" ->
                ignoredIf(
                        Path.of(value.get())
                                .toAbsolutePath()
                                .normalize()
                                .equals(Path.of("").toAbsolutePath()),
                        option,
                        "PEs start in the current folder, so cd there first.");
            case "stdin" ->
                ignoredIf(value.get().equals("0"), option, "Only PE 0 reads stdin; for none, add </dev/null.");
            case "prefix", "path", "rmk", "demux", "topolib", "personality" -> {
                var _ = value.get();
                yield List.of();
            }
            case "genvall", "envall", "genvnone", "envnone" -> {
                Log.warn(option
                        + " is ignored. PEs on this host inherit all variables; -x NAME gives one to all hosts.");
                yield List.of();
            }
            case "allow-run-as-root",
                    "q",
                    "quiet",
                    "v",
                    "verbose",
                    "noprefix",
                    "novm",
                    "do-not-resolve",
                    "show-progress",
                    "leave-session-attached",
                    "disable-recovery",
                    "get-stack-traces",
                    "report-state-on-timeout",
                    "s",
                    "preload-binary",
                    "disable-x",
                    "print-all-exitcodes",
                    "disable-hostname-propagation",
                    "pmi-port" -> List.of();
            default -> {
                String hint = hint(name);
                if (hint != null) {
                    throw unsupportedOption(option, hint);
                }
                yield null;
            }
        };
    }

    private static @Nullable String hint(String name) {
        return switch (name) {
            case "V", "version", "info" -> "Run 'jshmem --version' or 'jshmem info'.";
            case "merge-stderr-to-stdout" -> "Add 2>&1 to the command.";
            case "timestamp-output", "xml", "xml-file", "xterm", "prepend-pattern" ->
                "Output is plain text, in which --tag-output marks each line with its PE.";
            case "outfile-pattern", "errfile-pattern" ->
                "--output-filename DIR writes each PE's output to files of its own.";
            case "debugger", "tv", "gdb" -> "Let one PE wait for a Java debugger with --debug PE.";
            case "display-topo" -> "Run 'jshmem topo'.";
            case "am", "tune" -> "Give settings with --mca NAME VALUE, or in ~/.jshmem/mca-params.conf.";
            case "app", "configfile" -> "Give the programs on the command line: -n 1 A.java : -n 3 B.java.";
            case "launch-agent" -> "Name bin/jshmem on the other hosts with -Dplm_launch_agent=PATH.";
            case "preload-files" -> "The program is carried to the hosts; copy other files there yourself.";
            case "enable-recovery", "continuous", "disable-auto-cleanup", "with-ft" ->
                "A failed PE ends the job; --max-restarts N starts it again, and --min-pes M without lost hosts.";
            case "membind" -> "Keep memory near each PE with -Dhwloc_base_mem_alloc_policy=local_only.";
            case "enable-x" -> "Give ssh its option with -Dplm_rsh_args=-X.";
            case "report-pid", "report-uri", "ompi-server", "nameserver", "dvm", "hnp", "usize", "gpus-per-proc" ->
                "Leave it out.";
            default -> null;
        };
    }

    /** Open MPI 5 gathers several older options in one, as in {@code --display map,bind}. */
    private static List<String> directives(String option, String name, String list) {
        List<String> words = new ArrayList<>();
        for (String directive : list.split(",")) {
            String lower = directive.toLowerCase(Locale.ROOT);
            words.add(
                    switch (name + " " + lower.replaceFirst("=.*", "=")) {
                        case "display map", "display map-devel", "display alloc", "display allocation" ->
                            "--display-map";
                        case "display bind", "display bindings" -> "--report-bindings";
                        case "output tag", "output tag-detailed", "output tag-fullname", "output rank" ->
                            "--tag-output";
                        case "output dir=", "output directory=" ->
                            "--output-filename" + directive.substring(directive.indexOf('='));
                        case "runtime-options donotlaunch" -> "--dry-run";
                        default ->
                            throw unsupportedOption(
                                    option + " " + TextFile.excerpt(directive),
                                    "It has --display map or bind, --output tag or dir=DIR, and --runtime-options donotlaunch.");
                    });
        }
        return words;
    }

    private static List<String> ignoredIf(boolean harmless, String option, String hint) {
        if (!harmless) {
            throw unsupportedOption(option, hint);
        }
        return List.of();
    }

    private static Fault unsupportedOption(String option, String hint) {
        return Fault.badInput("JSHMEM has no " + option + ". " + hint);
    }
}
