package org.jshmem.launcher;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jshmem.launcher.job.JobProgram;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** A program that follows a colon on the command line of {@code run}. Its options add to the job's. */
@Command(modelTransformer = ProgramOptions.RunParsing.class, preprocessor = ForeignOptions.class)
final class NextProgram {
    @Option(
            names = {"-n", "-np"},
            paramLabel = "N")
    private int pes;

    @Mixin
    private ProgramOptions program = new ProgramOptions();

    @Mixin
    private PeOptions peOptions = new PeOptions();

    private int firstRank;
    private List<String> following = List.of();

    /** Reads the words after a colon, and adds the program's PEs to the job. */
    static NextProgram parse(List<String> line, JobOptions job) {
        NextProgram next = new NextProgram();
        try {
            Jshmem.withParsingRules(new CommandLine(next)).parseArgs(line.toArray(String[]::new));
        } catch (ParameterException e) {
            throw Fault.badInput("After the ':' that starts another program: " + e.getMessage());
        }
        next.following = next.program.cutAtNextProgram(line);
        next.program.unknownOption().ifPresent(word -> {
            throw Fault.badInput("'" + TextFile.excerpt(word) + "' cannot follow the ':' that starts another program,"
                    + " which takes only -n, -cp, -jar, --sample, -J, -D, --mca and -x."
                    + " Give the job's options, such as its hosts, before the first program.");
        });
        next.firstRank = job.addProgram(next.pes);
        return next;
    }

    /** The words of the programs after this one. */
    List<String> following() {
        return following;
    }

    JobProgram prepare(Workspace workspace, String jobClassPath, JobProgram first) throws IOException {
        Map<String, String> variables = new HashMap<>(first.variables());
        variables.putAll(peOptions.variables());
        // A bad setting is refused here, once, and not by each PE.
        var _ = peOptions.settings().load(variables);
        List<String> flags = Stream.concat(first.jvmFlags().stream(), peOptions.jvmFlags().stream())
                .toList();
        return new JobProgram(
                program.prepare(jobClassPath, workspace.resolve("classes-" + firstRank), flags),
                firstRank,
                flags,
                variables);
    }
}
